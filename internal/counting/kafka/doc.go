// Package kafka puts a Kafka topic in front of the event log.
//
// Publish writes a request's events to the topic, one JSON record each, as any
// other program may. Instances read the topic as a consumer group and commit
// what they read to the engine, which counts and archives it as usual.
//
// The group only shares out the work. What makes each record count once is a
// cursor for each partition, which the engine moves by compare-and-set in the
// transaction that logs the events. Reading starts at the cursor, whatever
// offset the group has committed, and of two members that both believe they own
// a partition, one finds the cursor moved. Cursors are named by the topic's id,
// so a topic that is deleted and made again is read from its start.
//
// Kafka cannot write a request's records and its idempotency key in one step,
// and the log can. So a request with a key is committed to the engine by
// Publish itself, and its records carry a header that tells this database's
// consumers to pass over them.
package kafka

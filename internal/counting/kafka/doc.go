// Package kafka puts a Kafka topic in front of the event log.
//
// Publish writes a request's events to the topic, one JSON record each, as any other program may.
// Instances read the topic as a consumer group, and commit what they read to the engine, which counts
// and archives it as usual.
//
// # Counting each record once
//
// The group only shares out the work. Each partition has a cursor in SQL: the first offset that has not
// been counted. The engine moves the cursor by compare-and-set, in the transaction that logs the
// events. Reading starts at the cursor, whatever offset the group has committed. If two members both
// believe that they own a partition, one of them finds that the cursor has moved, and counts nothing. A
// cursor's name includes the topic's id, so a topic that is deleted and made again is read from its
// start.
//
// # Idempotency keys
//
// Kafka cannot write a request's records and its idempotency key in one step, but the event log can. So
// Publish itself commits a request with a key to the engine. The request's records still go to the
// topic, with a header that tells this database's consumers to skip them.
package kafka

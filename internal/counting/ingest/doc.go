// Package ingest is the writing half of the top-K engine. It checks events, sums them into records,
// appends the records to a log, and has package fold count the log into Redis. Package trending is the
// reading half, and the public interface of both.
//
// # Batches
//
// A Batch takes events one at a time, as a parser finds them, and Commit appends it as one record. A
// Guard is an idempotency key or a cursor that is stored in the same transaction as the record. That is
// what makes a retried request, a Kafka fetch or an imported file count once. AddTx appends inside a
// tweet's own transaction instead.
//
// # Scopes
//
// A category may declare combinations of fields, such as country and department. A scope is one set of
// values for a combination. An event counts in its category, and in each scope whose fields it has.
// Each instance polls the declarations, and works from its latest copy of them (settingscache.go).
//
// The limit on scopes gives each category a fixed number of places, and a scope is counted only if it
// has one. When an instance first meets a scope, Commit asks the registry, which stores the categories,
// to give it a place (scopeset.go).
//
// # Storage
//
// The server's log and registry are in SQL (package eventlog). A program that uses the engine as a
// library gets a log in memory (package memlog), which takes no guards.
package ingest

// Package memlog stands in for package eventlog when an engine has only Redis, as it does when a
// program uses package trending as a library.
//
// It holds each record in memory until the record has been counted into Redis, so a retry or a lost
// reply still counts nothing twice. It keeps no snapshots of the buckets, so whatever Redis or the
// process loses stays lost. The categories, their scopes and the blocklist are kept in Redis.
package memlog

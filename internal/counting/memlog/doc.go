// Package memlog stands in for the event log when an engine has only Redis.
//
// It holds records in memory until they are folded, so a retry or a lost reply
// still counts nothing twice. It keeps no snapshots: what Redis or the process
// loses stays lost. Categories and the blocklist are kept in Redis.
package memlog

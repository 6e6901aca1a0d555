// Package pack reads and writes the varints and length-prefixed strings that
// log records and bucket snapshots are made of.
package pack

// Package hll counts distinct users in at most 1,281 stored bytes.
//
// A small set is the upper 32 bits of its members' hashes, and so is as good as
// exact. Past 320 members it becomes a HyperLogLog of 2,048 five-bit registers,
// whose standard error is 2.3%. Redis's own takes ten times the memory, which a
// hundred items in each of three hundred buckets cannot afford.
package hll

// Package hll estimates the number of distinct users in a set that is stored in at most 1,323 bytes.
//
// A small set is a list of the upper 32 bits of its members' hashes, and so is as good as exact. Past
// 320 members it becomes dense: a HyperLogLog of 2,048 five-bit registers, whose standard error is
// 2.3%. Redis's own HyperLogLog takes ten times the memory, which is too much for a hundred leading
// items in each of three hundred buckets.
//
// Even the dense form is too large for the thousands of other items in a bucket. For those, Coarsen
// reduces a set of more than ten members to a coarse HyperLogLog of 64 registers, in 42 bytes, whose
// standard error is 13%. A set keeps its coarse members apart from the others, so merging a few coarse
// members into a large set costs little accuracy.
package hll

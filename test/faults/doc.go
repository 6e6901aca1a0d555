// Package faults injects faults into the real program and its servers while clients write and retry. It then
// checks that every acknowledged write is there exactly once. docs/operations.md has the table of faults, and
// test/internal/rig has the clients and the checks.
//
// Each test also proves that its fault happened: by an exit status, a reply that a proxy dropped, a refused
// write or Redis's own counters.
//
// Set TRENDLINE_TEST_SEED to any text to get other traffic, and faults at other moments.
package faults

// Package faults breaks the real program and its servers while clients write and
// retry, and then checks that everything acknowledged is there exactly once.
// docs/operations.md has the table of faults, and test/internal/rig the checks.
//
// Every fault also shows that it struck: by an exit status, a sprung trap, a
// refused write or Redis's own counters.
//
// TRENDLINE_TEST_SEED, any text, gives other traffic and other moments.
package faults

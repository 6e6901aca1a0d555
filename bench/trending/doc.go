// Package trending holds the top-K engine's benchmarks. Each measures its baseline in the same run.
// Most often the baseline is the plain Redis recipe: one ZINCRBY for each event, and one union for each
// read. Unless a benchmark says otherwise, items are drawn from a Zipf distribution with the exponent
// 1.1, over 100 million items. The server and its clients share one process.
//
// Run the benchmarks with -benchtime 1x. The flag -shrink 10 cuts most loads to a tenth, which shows
// that a benchmark works but gives no figure worth quoting.
package trending

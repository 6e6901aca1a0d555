// Package exact benchmarks the archive and exact counts.
package exact

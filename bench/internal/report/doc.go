// Package report prints benchmark results as rows of one table.
package report

// Package compat tests that stored data outlives the program that wrote it:
// through a backup and a restore, and into later versions. It also holds the
// libraries to the names in names.txt.
//
// Each folder under testdata is what one version wrote from made-up data: a
// SQLite store and a PostgreSQL dump, each with log rows, a Parquet archive, and
// the replies that it gave. Every later version must open them all and give the
// same replies. So a released folder is never written again; a release that
// changes a stored format adds one:
//
//	go test ./test/compat -run TestFixtures -write v2
package compat

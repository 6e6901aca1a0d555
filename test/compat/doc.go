// Package compat holds the two promises of CONTRIBUTING.md: stored data survives a
// backup, a restore and an upgrade, and the libraries keep their released names.
//
// # Fixtures
//
// A fixture is what one version of the product stored when it was given made-up
// writes. The folder testdata/v1 has format 1, and testdata/v2 has format 2. Each has
// a fixture for SQLite and one for PostgreSQL, with these files:
//
//	trendline.db or dump.sql  the database, with its event log and change log
//	archive/                  the Parquet files
//	replies.json              requests with the replies that the version gave, and its webhook's messages
//	backup/                   what trendline backup made of the database and the archive
//	exports/                  an export of each kind
//
// Format 1 has no backup, exports or webhook. From format 2 on, the database is left
// with work to do, as a stopped server leaves it, and the replies are those given once
// that work is done. Its webhook is paused, and a test points it at a receiver of its own.
//
// The tests open a copy of each fixture with an empty Redis, restore its backup into
// the other store, and import its exports. They expect the recorded replies, to which
// a later version may add fields. They set the server's clock to the time in
// replies.json, so today's date does not matter. The flag -short skips the backups
// and restores.
//
// # Writing the next version
//
// A released folder is never changed. A release that changes what is stored adds one:
//
//  1. Add writes for the new data to data_test.go, and any new kind of export to export_test.go.
//  2. Add reads of it to reads_test.go, with answers worked out by hand.
//  3. Update coverage_test.go, which requires rows in every table of the newest fixture, or a reason for none.
//  4. Run the command below, then run the package's tests and commit the folder.
//
// The command keeps nothing if a reply differs from its answer. It refuses a folder that
// exists, so delete one that is not yet released before you write it again.
//
//	go test ./test/compat -run TestFixtures -write v3
//
// # Names
//
// The file names.txt lists the exported Go names that programs may use. This command adds
// the new ones, and never removes a line:
//
//	go test ./test/compat -run TestPublicNames -add-names
package compat

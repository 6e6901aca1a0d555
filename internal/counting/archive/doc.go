// Package archive moves the event log into Parquet files, and reads the files and the log as one. The
// files are in a store, which is a folder or an S3 bucket.
//
// # The invariant
//
// The manifest, tl_archive_files, lists the files that belong to the archive. Those files and the rows
// of tl_log together hold every event exactly once. Files never change, and each change of the manifest
// is one transaction, so a reader needs only one SQL snapshot.
//
// # Writing
//
// A worker makes passes (worker.go), in which it moves log rows into files and compacts small files
// into larger ones. The trash, tl_archive_trash, lists the files that are to be deleted, each with its
// time. Moving and compacting take the same three steps:
//
//  1. Name the new files in the trash, to be deleted in an hour.
//  2. Write them.
//  3. In one transaction, take them out of the trash, add them to the manifest, and remove what they
//     replace: log rows, or older files.
//
// A worker that is killed before the third step leaves only trash. The third step fails if another
// worker has removed any of its inputs, so two workers may run at once. The store is never listed, so a
// file that this database did not name is never deleted.
//
// Replaced files go to the trash too, which gives a reader an hour to open the files of its snapshot.
//
// # Memory and file counts
//
// A worker sums counts by minute and item in a hash table of bounded size (table.go). The table's
// weight is the memory that it takes, and a file's weight is that of its rows in a table. A full table
// becomes one file for each category and hour, and one more for that hour's scopes. If it holds too
// many hours, those with the least weight share files under hour=mixed.
//
// # Scopes
//
// The log has an event once in its category, and once in each of its scopes. The category's counts go
// to files of schema 1. The counts of all its scopes share files of schema 2, in another top folder,
// which a count of the whole category never opens.
//
// # Removing a category
//
// One transaction moves the category's files to the trash (Drop), and stores the log positions before
// which its counts are removed. Readers of the log skip those counts. A worker that read its inputs
// before the removal cannot commit after it.
//
// # Ownership
//
// The marker is a file with a random name that the database remembers. It shows that a store is the one
// that the manifest describes (marker.go).
//
// A copy of the database names the same files as the original, and would delete those that it compacts.
// So the store also holds a claim: a token that says which database owns it (claim.go). Each pass
// begins by checking and replacing the token, and checks it again before it deletes a file. Of two
// copies, the first to make a pass keeps the archive.
package archive

// Package archive moves the event log into Parquet files, in a folder or on S3,
// and reads both as one.
//
// # The invariant
//
// The files in the manifest (tl_archive_files) and the rows of tl_log together
// hold every event exactly once. Files never change, and each change of the
// manifest is one transaction, so a reader needs only one SQL snapshot.
//
// # Writing
//
// Moving log rows and compacting files are the same three steps:
//
//  1. Name the new files in tl_archive_trash, to be deleted in an hour.
//  2. Write them.
//  3. In one transaction, take them out of the trash, add them to the manifest,
//     and remove what they replace: log rows, or older files.
//
// A worker killed before the third step leaves only trash. The third step fails
// if another worker has removed any of its inputs, so two may run at once. The
// store is never listed: a file that this database did not name is never deleted.
//
// Replaced files go to the trash too, which gives a reader an hour to open the
// files of its snapshot.
//
// # Bounds
//
// Counts are summed by minute and item in a table of fixed size, and one table
// becomes one file for each category and hour. When it holds too many hours,
// the thinnest share one file a category, under hour=mixed.
package archive

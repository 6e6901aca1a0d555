// Package backup copies a database and its archive into a folder, and restores such a folder into either
// SQLite or PostgreSQL.
//
// # Format 1
//
//	backup.json      the manifest, which is written last
//	tables/NAME.zst  a table's rows
//	archive/…        the archive's files, under their own paths
//
// Every byte of a backup is covered by a checksum. The manifest has a SHA-256 of itself and of each table's
// file, and the rows of tl_archive_files have the size and checksum of each of the archive's files.
//
// A table's file is one zstd stream of values, row after row, in the order of the manifest's columns. A value
// starts with a tag byte:
//
//   - 0 is NULL, and nothing follows.
//   - 1 is an integer or a boolean, and a signed varint follows.
//   - 2 is text and 3 is binary. The length follows as an unsigned varint, and then the bytes.
//
// Rows are stored in the schema that the database had. Restore migrates an empty database to that version,
// loads the rows, and then migrates to the latest version. So any release that could open the database can
// restore its backup.
//
// # Consistency
//
// All tables are read in one SQL snapshot, and the backup holds the archive files that this snapshot names.
// That is safe because an archive file never changes, and is kept for an hour after it has been replaced.
// Copying a large archive can take longer than that hour, so the archive is copied before the snapshot
// begins. Only the files that were written in the meantime are copied during the snapshot.
//
// Making a backup writes nothing to the database or the archive.
package backup

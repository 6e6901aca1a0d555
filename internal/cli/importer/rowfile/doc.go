// Package rowfile reads rows from files in the forms in which people really save them.
//
// A file's format is found from its content, never from its name. Read unpacks gzip and zip, passes Excel
// workbooks and Parquet files to their libraries, and decodes anything else as text. The start of the text
// shows whether it is JSON, an access log or a delimited table. To find a table's header, the package asks
// the caller which column names it knows (see Options).
//
// Libraries such as encoding/csv and gjson parse each row, but this package decides where a row starts,
// because those libraries give up at the first error. Here, a row that cannot be read is passed on with its
// Err set, and reading continues with the next row. Only one row is in memory at a time, and a row from a
// pipe is passed on without waiting for the next to arrive.
package rowfile

// Package rowfile reads rows from files as people really save them.
//
// Nothing is decided by a file's name. Unpack takes off gzip; Decode turns the
// bytes into UTF-8; NewReader looks at the first of them to choose between JSON
// and a table, and for a table finds the separator and the header by asking its
// caller which column names mean something.
//
// A reader holds one row at a time, of at most maxRow bytes, and never waits for
// input beyond the row that it returns. A row that cannot be read is returned
// with its Err set, and reading goes on at the next. That recovery, and the
// bound, are why encoding/csv and encoding/json do not frame the rows: after one
// stray quote the first reads the rest of the file into memory and the second
// gives up.
package rowfile

// Package snowflake lays out tweet ids: 41 bits of milliseconds since 2006,
// which last until 2075, above 22 bits of a serial number.
//
// There are no node numbers. The serial comes from SQL, inside the transaction
// that stores the tweet, so ids stay unique whatever any clock does.
package snowflake

// Package snowflake lays out tweet ids: 41 bits of milliseconds since 2006,
// which last until 2075, above 22 bits of a serial number.
//
// There are no node numbers. The serial comes from a counter in SQL, and the primary
// key refuses a repeat, so ids stay unique whatever any clock does.
package snowflake

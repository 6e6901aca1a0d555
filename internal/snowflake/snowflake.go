// Package snowflake lays out tweet ids: 41 bits of milliseconds since 2006,
// which last until 2075, above 22 bits of a serial number.
//
// There are no node numbers. The serial comes from SQL, inside the transaction
// that stores the tweet, so ids stay unique whatever any clock does.
package snowflake

import "time"

const (
	serialBits  = 22
	epochMillis = 1136073600000
)

// Epoch is the earliest time that an id can hold, and End is the first it cannot.
var (
	Epoch = Time(0)
	End   = time.UnixMilli(epochMillis + 1<<(63-serialBits)).UTC()
)

// New returns the id for a time in Unix milliseconds and the low bits of serial.
// A time before Epoch counts as Epoch.
func New(unixMilli, serial int64) int64 {
	return max(unixMilli-epochMillis, 0)<<serialBits | serial&(1<<serialBits-1)
}

// Time returns the millisecond that an id holds, in UTC.
func Time(id int64) time.Time {
	return time.UnixMilli(id>>serialBits + epochMillis).UTC()
}

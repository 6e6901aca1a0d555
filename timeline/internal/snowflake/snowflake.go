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

// FirstAt returns the lowest id of a tweet that is no older than t.
func FirstAt(t time.Time) int64 { return New(t.UnixMilli(), 0) }

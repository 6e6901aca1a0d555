// Package snowflake defines the layout of tweet ids. The high 41 bits count the milliseconds since
// 2006, which lasts until 2075. The low 22 bits hold a serial number.
//
// Unlike other Snowflake ids, these hold no node number. The serial number comes from a counter in SQL,
// and the primary key refuses a repeated id, so ids stay unique whatever any clock does.
package snowflake

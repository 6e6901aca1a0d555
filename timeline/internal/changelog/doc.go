// Package changelog holds the format of the timelines' change log, and the
// in-memory copy of its newest part.
//
// Every transaction that changes tweets or relations appends one row. Changes
// are numbered densely in commit order, so one number says exactly what a
// cache, a fan-out worker or a polling client has seen.
package changelog

// Package record defines the format of the event log, and the types that the log's writers and readers
// share.
//
// A record is one entry of the log. It holds counts, each of which sums the events of one item in one
// minute of one series. A series is a category, or one scope of a category (series.go). The counts of
// one series and minute form a group. A record is any number of groups, so two records end to end are
// also a record:
//
//	group = series, minute (varint), length (uvarint), that many bytes of counts
//	count = item, n (varint), users<<1|spelled (uvarint), [spelling], 8 bytes a user
//
// A string is preceded by its length, as a uvarint. A group may also be a control entry, which holds no
// counts and reports something such as the removal of a category (control.go).
//
// A Builder sums events into a record, and Seal compresses and checksums a record for storage.
package record

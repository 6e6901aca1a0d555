// Package record is the format of the event log: summed counts, packed.
//
// A record is any number of groups, so two records end to end are a record:
//
//	group = category, minute (varint), length (uvarint), that many bytes of counts
//	count = item, n (varint), users<<1|spelled (uvarint), [spelling], 8 bytes a user
//
// Strings have their length before them, as a uvarint. Seal gives the stored form.
package record

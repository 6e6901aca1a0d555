package record

import (
	"bytes"

	"github.com/trendline/trendline/internal/platform/fault"
)

// Append asks a log to add a record. The other fields are guards: conditions that the log checks, and
// changes that it makes, in the same transaction.
type Append struct {
	Record
	Events        int      // how many were summed into the record
	Categories    []string // to register first
	MaxCategories int

	// Key is an idempotency key, or empty. A repeat with the same Key and Fingerprint changes nothing.
	Key         string
	Fingerprint []byte
	// Cursor names a stored position in a source of events, or is empty. The position must be From, and
	// moves to To.
	Cursor   string
	From, To int64
}

// Receipt is a log's answer to an Append.
type Receipt struct {
	Events   int
	Replayed bool // the key was known; Events is from its first use
	// Interruptions rises when another writer, such as the removal of a category, has added
	// a record to this instance's partition since the instance's last.
	Interruptions int64
}

// ErrCursorMoved refuses an Append whose cursor is not at From.
var ErrCursorMoved = fault.Conflict.New("the cursor has moved: someone else has added these events")

// Join returns one record with the counts of several, of which there is at least one.
func Join(records []Record) Record {
	joined := records[0]
	if len(records) > 1 {
		data := make([][]byte, len(records))
		for i, r := range records {
			data[i] = r.Data
			joined.MinMinute, joined.MaxMinute = min(joined.MinMinute, r.MinMinute), max(joined.MaxMinute, r.MaxMinute)
		}
		joined.Data = bytes.Join(data, nil)
	}
	return joined
}

package bucket

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trendline/trendline/internal/counting/record"
)

// Head is a bucket's metadata, without its members and notes. The package's documentation explains the
// marks and the four error bounds. A missing bucket has the zero Head.
type Head struct {
	Version           string // changes with every write
	Marks             record.Positions
	Size              int
	Floor, Trim, Debt int64
	Owed              int64
	Corrected         bool   // its counts are an exact recount, and nothing has come since
	NotesVersion      string // empty if it has no notes
	Damaged           bool   // one of its two keys is gone
}

// Exact reports whether the bucket lists every item, with its true count.
func (h *Head) Exact() bool { return h.Floor == 0 && h.Trim == 0 && h.Debt == 0 && h.Owed == 0 }

// Approximate reports whether an exact count would improve the bucket.
func (h *Head) Approximate() bool { return !h.Exact() && !h.Corrected }

// Holds reports whether the bucket is whole, and has counted at least up to marks.
func (h *Head) Holds(marks record.Positions) bool { return !h.Damaged && h.Marks.Covers(marks) }

// Bucket is a copy of a bucket at one moment.
type Bucket struct {
	Head
	Entries []Entry // in order of item
	Notes   Notes

	notesPending bool // Redis has some of its notes unmerged
}

// Entry is an item that a bucket lists. Offset is how far Score may be too high. The item's true count
// is at least Score-Offset-Debt, and at most Score+Floor. The true count of an item without an entry is
// at least -Owed-Debt, and at most Trim+Floor.
type Entry struct {
	Item          string
	Score, Offset int64
}

// Find returns an item's entry, or nil.
func (b *Bucket) Find(item string) *Entry {
	i, found := slices.BinarySearchFunc(b.Entries, item, func(e Entry, item string) int { return strings.Compare(e.Item, item) })
	if !found {
		return nil
	}
	return &b.Entries[i]
}

// Sort puts the entries in order.
func (b *Bucket) Sort() {
	slices.SortFunc(b.Entries, func(a, b Entry) int { return strings.Compare(a.Item, b.Item) })
}

// Bytes is about the memory that the copy takes.
func (b *Bucket) Bytes() int {
	n := 512 + b.Notes.bytes()
	for i := range b.Entries {
		n += 40 + len(b.Entries[i].Item)
	}
	return n
}

// headFields are the fields of the metadata that parseHead takes, in order.
var headFields = []string{"size", "version", "marks", "floor", "trim", "debt", "corrected", "notes_version", "owed"}

func parseHead(members int, fields []string) Head {
	return Head{
		Size:         members,
		Damaged:      parseCount(fields[0]) != int64(members),
		Version:      fields[1],
		Marks:        record.ParsePositions(fields[2]),
		Floor:        parseCount(fields[3]),
		Trim:         parseCount(fields[4]),
		Debt:         parseCount(fields[5]),
		Owed:         parseCount(fields[8]),
		Corrected:    fields[6] == "1",
		NotesVersion: fields[7],
	}
}

// MaxCount is the count at which a bucket stops being exact, because Redis keeps scores as doubles. A
// greater count is read as MaxCount, so that sums over buckets cannot overflow.
const MaxCount = 1 << 53

// parseCount reads a score or a field. An absent field is 0.
func parseCount(text string) int64 {
	if text == "" {
		return 0
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return max(-MaxCount, min(n, MaxCount))
	}
	f, _ := strconv.ParseFloat(text, 64)
	return clampCount(f)
}

func clampCount(score float64) int64 { return int64(max(-MaxCount, min(score, MaxCount))) }

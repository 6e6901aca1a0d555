package bucket

import (
	"cmp"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/phrase"
)

// The two spans of a bucket, in minutes.
const (
	Minute = 1
	Hour   = 60
)

// How far back each kind of bucket is read, in minutes.
const (
	MinutesKept = 2 * 60
	HoursKept   = 8 * 24 * 60
)

// HoursKeptOf returns how far back the hour buckets of a series are read, in minutes. That is
// HoursKept, except for phrases, which are kept for less time.
func HoursKeptOf(series string) int64 {
	if record.Transient(series) {
		return int64(phrase.Life / time.Minute)
	}
	return HoursKept
}

// Skew is the number of minutes by which instances' clocks may differ. An event may be stamped that far
// ahead, and a bucket is kept for that long after the last query that can name it.
const Skew = 5

// ID names a bucket. Times are minutes since the Unix epoch.
type ID struct {
	Series      string
	Start, Span int64
}

// MinuteOf returns the minute that t falls in.
func MinuteOf(t time.Time) int64 { return Floor(t.Unix(), 60) / 60 }

// Time returns the start of a minute.
func Time(minute int64) time.Time { return time.Unix(minute*60, 0).UTC() }

// Floor rounds n down to a multiple of step.
func Floor(n, step int64) int64 { return n - (n%step+step)%step }

// Containing returns the bucket of a span that holds a minute.
func Containing(series string, minute, span int64) ID {
	return ID{series, Floor(minute, span), span}
}

// Category returns the category of the bucket's series.
func (id ID) Category() string {
	category, _ := record.SplitSeries(id.Series)
	return category
}

// Scoped reports whether the bucket is a scope's, and not a whole category's.
func (id ID) Scoped() bool { return len(id.Category()) < len(id.Series) }

// CompareIDs orders buckets by category, then by scope, and then newest first.
func CompareIDs(a, b ID) int {
	if a.Series != b.Series {
		return cmp.Or(strings.Compare(a.Category(), b.Category()), strings.Compare(a.Series, b.Series))
	}
	return cmp.Or(cmp.Compare(b.End(), a.End()), cmp.Compare(a.Span, b.Span))
}

// Batches splits ids into runs of consecutive buckets of one category, which can share a script or a
// transaction. The weights in a run add up to at most limit, unless the run is a single bucket.
func Batches(ids []ID, weight func(ID) int, limit int) (batches [][]ID) {
	start, sum := 0, 0
	for i, id := range ids {
		w := weight(id)
		if i > start && (sum+w > limit || id.Category() != ids[start].Category()) {
			batches, start, sum = append(batches, ids[start:i]), i, 0
		}
		sum += w
	}
	if start < len(ids) {
		batches = append(batches, ids[start:])
	}
	return batches
}

// End is the minute after the bucket's last.
func (id ID) End() int64 { return id.Start + id.Span }

// Life is how long after now the bucket is kept. It is not positive once that has passed.
func (id ID) Life(now time.Time) time.Duration {
	kept := HoursKeptOf(id.Series)
	if id.Span == Minute {
		kept = MinutesKept
	}
	return time.Duration(max(-1, min(id.End()+kept+Skew-MinuteOf(now), 2*HoursKept))) * time.Minute
}

// Readable returns the buckets of a series that a query made in a minute can name.
func Readable(series string, now int64) []ID {
	var ids []ID
	for start := now + Skew; start >= now-MinutesKept; start-- {
		ids = append(ids, ID{series, start, Minute})
	}
	for start := Floor(now+Skew, Hour); start+Hour > now-HoursKept; start -= Hour {
		ids = append(ids, ID{series, start, Hour})
	}
	return ids
}

package ingest

import (
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
)

const (
	maxBatchBytes = 128 << 20
	// keptBatchBytes is the largest batch whose memory is kept for the next.
	keptBatchBytes = 8 << 20
)

// MaxCount is the most that one event counts for.
const MaxCount = 1_000_000_000

// Event is trending.Event, which documents it and converts to it.
type Event struct {
	Category, Item string
	Time           time.Time
	Count          int64
	UserID         string
}

// Batch gathers events for one Commit, summing them as they come and allocating
// nothing for each. It is for one goroutine at a time.
type Batch struct {
	pipeline *Pipeline
	builder  record.Builder
	resolve  record.Resolver
	events   int
	seed     uint64

	minute int64     // now
	latest time.Time // that an event may be stamped
	// trusted lifts the limits that the tweets' own events are not held to.
	trusted bool

	names      map[string]string // each category as it was written → its name
	written    string            // the last event's category as it was written,
	category   string            // and its name
	categories []string          // of the events added
	listed     bool              // category is among them
}

// NewBatch returns an empty batch, whose idea of now is fixed at this moment.
// Release it when done.
func (p *Pipeline) NewBatch() *Batch {
	b, _ := p.batches.Get().(*Batch)
	if b == nil {
		b = &Batch{pipeline: p, seed: p.Log.UserSeed(), names: map[string]string{}}
		b.resolve = b.key
	}
	now := p.config.Now()
	b.minute, b.latest = bucket.MinuteOf(now), now.Add(bucket.Skew*time.Minute)
	return b
}

// AllowForClocks lets events be stamped as much further ahead as instances'
// clocks may differ. It is for those that another instance has already accepted.
func (b *Batch) AllowForClocks() { b.latest = b.latest.Add(bucket.Skew * time.Minute) }

// Release gives the batch's memory back. It must not be used afterwards.
func (b *Batch) Release() {
	if b.builder.Size() <= keptBatchBytes {
		b.builder.Reset()
		clear(b.names)
		b.events, b.trusted, b.written, b.category, b.categories = 0, false, "", "", b.categories[:0]
		b.pipeline.batches.Put(b)
	}
}

// Len is the number of events added.
func (b *Batch) Len() int { return b.events }

// Add checks an event and adds it. It keeps none of the event's strings. An
// event that is refused changes nothing, and the error names its field as JSON does.
func (b *Batch) Add(ev Event) error {
	if ev.Category != b.written || ev.Category == "" {
		if err := b.setCategory(ev.Category); err != nil {
			return err
		}
	}
	if ev.Count == 0 {
		ev.Count = 1
	} else if (ev.Count < 0 && !b.trusted) || ev.Count > MaxCount {
		return fault.Invalid.New("count: must be a whole number from 1 to %d", MaxCount)
	}
	minute := b.minute
	if !ev.Time.IsZero() {
		if ev.Time.After(b.latest) && !b.trusted {
			return fault.Invalid.New("timestamp: is more than %d minutes ahead", bucket.Skew)
		}
		minute = bucket.MinuteOf(ev.Time)
	}
	var user uint64
	if ev.UserID != "" {
		if err := wire.CheckUserID(ev.UserID); err != nil {
			return fault.At(err, "user_id")
		}
		user = xxh3.HashStringSeed(ev.UserID, b.seed)
	}
	if b.builder.Size() > maxBatchBytes {
		return fault.TooLarge.New("the batch is full: commit it and start another")
	}
	if err := b.builder.Add(b.category, minute, itemName(b.category, ev.Item), ev.Count, user, b.resolve); err != nil {
		return err
	}
	if b.events++; !b.listed {
		b.categories, b.listed = append(b.categories, b.category), true
	}
	return nil
}

func (b *Batch) setCategory(written string) error {
	category, known := b.names[written]
	if !known {
		written = strings.Clone(written)
		var err error
		if category, err = parseCategory("type", written); err != nil {
			return err
		}
		if err := b.pipeline.checkRoom(category, b.categories); err != nil && !b.trusted {
			return err
		}
		b.names[written] = category
	}
	// Only a name that is already in lower case can be remembered without a copy.
	if b.written = ""; written == category {
		b.written = category
	}
	b.category, b.listed = category, slices.Contains(b.categories, category)
	return nil
}

func (b *Batch) key(name string) (string, error) {
	if b.trusted {
		return itemKey("item_id", b.category, name, maxTagBytes)
	}
	return itemKey("item_id", b.category, name, maxItemBytes)
}

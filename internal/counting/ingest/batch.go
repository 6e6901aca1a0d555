package ingest

import (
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
	Fields         string
}

// Batch gathers events for one Commit, summing them as they come and allocating
// nothing for each. It is for one goroutine at a time.
type Batch struct {
	pipeline *Pipeline
	builder  record.Builder
	resolve  record.Resolver
	events   int
	seed     uint64

	minute int64     // the minute in which the batch was made
	latest time.Time // the latest time that an event may be stamped with
	// trusted says that the events come from tweets, which are exempt from some limits and whose scopes
	// are chosen already.
	trusted bool
	retract bool
	// refreshed says that the batch has asked for the categories' settings.
	refreshed bool
	err       error // a failure to reach the registry, which Commit returns

	used       []usedCategory
	names      map[string]int // each category as it was written → its index in used
	current    *usedCategory  // the last event's
	category   string         // its name
	categories []string       // of the events added
	scopes     batchScopes
}

// NewBatch returns an empty batch, whose idea of now is fixed at this moment.
// Release it when done.
func (p *Pipeline) NewBatch() *Batch {
	b, _ := p.batches.Get().(*Batch)
	if b == nil {
		b = &Batch{pipeline: p, seed: p.Log.UserSeed(), names: map[string]int{}}
		b.resolve = b.key
		b.scopes.reset()
	}
	now := p.config.Now()
	b.minute, b.latest = bucket.MinuteOf(now), now.Add(bucket.Skew*time.Minute)
	return b
}

// AllowForClocks lets events be stamped another bucket.Skew minutes ahead. It is for events that
// another instance has already accepted, by a clock that may be ahead of this one.
func (b *Batch) AllowForClocks() { b.latest = b.latest.Add(bucket.Skew * time.Minute) }

// Retract makes the events that are added from now on take their counts back.
func (b *Batch) Retract() { b.retract = true }

// Release gives the batch's memory back. It must not be used afterwards.
func (b *Batch) Release() {
	if b.builder.Size() <= keptBatchBytes {
		b.builder.Reset()
		clear(b.names)
		clear(b.used)
		b.scopes.reset()
		b.events, b.trusted, b.retract, b.refreshed, b.err = 0, false, false, false, nil
		b.used, b.current, b.category, b.categories = b.used[:0], nil, "", b.categories[:0]
		b.pipeline.batches.Put(b)
	}
}

// Len is the number of events added.
func (b *Batch) Len() int { return b.events }

// Unscoped is the number of events that miss a scope because their category has as many
// as the limit allows. It is final after Commit or Admit.
func (b *Batch) Unscoped() int { return b.scopes.unscoped }

// FieldNames returns the fields that a category is counted by, which a caller must not
// change. Add ignores all others.
func (b *Batch) FieldNames(category string) []string {
	if b.use(category) != nil {
		return nil
	}
	return b.current.fields
}

// Add checks an event and adds it. It keeps none of the event's strings. An
// event that is refused changes nothing, and the error names its field as JSON does.
func (b *Batch) Add(ev Event) error {
	if err := b.use(ev.Category); err != nil {
		return err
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
	if b.retract {
		ev.Count = -ev.Count
	}
	name := itemName(b.category, ev.Item)
	var err error
	if ev.Fields == "" {
		err = b.builder.Add(b.category, minute, name, ev.Count, user, b.resolve)
	} else {
		err = b.addScoped(ev.Fields, minute, name, ev.Count, user)
	}
	if err != nil {
		return err
	}
	if b.events++; !b.current.listed {
		b.categories, b.current.listed = append(b.categories, b.category), true
	}
	return nil
}

// addScoped adds a count to the current category, and to the scopes that fields match.
func (b *Batch) addScoped(fields string, minute int64, name string, n int64, user uint64) error {
	u, s := b.current, &b.scopes
	if s.matched = s.matched[:0]; b.trusted {
		b.matchChosen(u.Name, fields)
	} else if err := b.match(u, fields); err != nil {
		return err
	}
	if err := b.builder.Add(u.Name, minute, name, n, user, b.resolve); err != nil {
		return err
	}
	for _, index := range s.matched {
		if scope := s.list[index]; scope.state != scopeRefused {
			_ = b.builder.Add(scope.series, minute, name, n, user, b.resolve) // The name has just been accepted.
		}
	}
	s.countUnscoped()
	return nil
}

func (b *Batch) key(name string) (string, error) {
	if b.trusted {
		return itemKey("item_id", b.category, name, maxTagBytes)
	}
	return itemKey("item_id", b.category, name, maxItemBytes)
}

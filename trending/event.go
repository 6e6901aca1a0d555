package trending

import (
	"context"
	"time"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
)

// Hashtag is the category whose items are compared without a leading # and in any letter case.
const Hashtag = "hashtag"

// Event is something that happened to an item.
type Event struct {
	// Category is 1 to 64 of a-z, 0-9, "_", "." and "-", in any letter case.
	Category string
	// Item is 1 to 512 bytes of UTF-8.
	Item string
	// Time is any time past, or at most five minutes ahead. Zero means now.
	Time time.Time
	// Count is from 1 to 10^9. Zero means 1.
	Count int64
	// UserID is optional: at most 128 bytes, without control characters. Only a hash of it is kept.
	UserID string
	// Fields is optional, and is made with the function Scope. The event also counts in each
	// scope that its category declares and whose fields it has. A value is at most 128 bytes.
	Fields string
}

// Add counts events: all of them, or on an error none. It sums them before it
// takes any lock, so one call with many events costs far less than many calls.
func (e *Engine) Add(ctx context.Context, events ...Event) error {
	return e.commit(ctx, e.pipeline.NewBatch(), events)
}

// Retract takes back the counts of events, in their scopes too: all of them, or on an
// error none. Give each as it was added, with its Time, since a count leaves the minute
// that Time names. Nothing checks that the event was ever added.
func (e *Engine) Retract(ctx context.Context, events ...Event) error {
	b := e.pipeline.NewBatch()
	b.Retract()
	return e.commit(ctx, b, events)
}

func (e *Engine) commit(ctx context.Context, b *ingest.Batch, events []Event) error {
	defer b.Release()
	for i, ev := range events {
		if err := b.Add(ingest.Event(ev)); err != nil {
			return fault.At(err, "event %d", i+1)
		}
	}
	_, err := e.pipeline.Commit(ctx, b, ingest.Guard{})
	return err
}

package trending

import (
	"cmp"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
)

// Ranking says what an item's score is.
type Ranking string

// The rankings. docs/ranking.md gives their formulas.
const (
	// ByCount ranks by the number of events.
	ByCount Ranking = "count"
	// ByDecay ranks by a count in which older events weigh less.
	ByDecay Ranking = "decay"
	// ByRising ranks by how far the number of people is above what is usual for the item.
	ByRising Ranking = "rising"
	// ByUsers ranks by the number of distinct people.
	ByUsers Ranking = "users"
)

// MaxK is the longest list.
const MaxK = 2000

const maxWindow = 7 * 24 * time.Hour

// Query asks for a list. The zero value asks for the hour's ten leading hashtags by count.
type Query struct {
	Category string
	K        int
	// Window is the current minute and those before it, from a minute to seven days.
	Window time.Duration
	// Start and End, instead of Window, give the range [Start, End). End may be left out for now.
	Start, End time.Time
	By         Ranking
	// HalfLife makes ByDecay exponential. Without it, a minute that is i minutes old weighs 1/(i+1).
	HalfLife time.Duration
	// Scope narrows the list to the events with some values of their fields. Make it with
	// the function Scope. The category must declare that combination of fields.
	Scope string
}

// Resolve checks a query and fills in its defaults. In the result, Start and End
// are always set, to whole minutes; Window is set only if they came from one.
func (q Query) Resolve(now time.Time) (Query, error) {
	var err error
	if q.Category, err = ingest.ParseCategory(q.Category); err != nil {
		return q, err
	}
	fields, err := record.ParseScope(q.Scope)
	if err != nil {
		return q, err
	}
	q.Scope = fields.Encode()
	q.K, q.By = cmp.Or(q.K, 10), cmp.Or(q.By, ByCount)
	switch {
	case q.K < 1 || q.K > MaxK:
		return q, fault.Invalid.New("k: must be from 1 to %d", MaxK)
	case q.By != ByCount && q.By != ByDecay && q.By != ByRising && q.By != ByUsers:
		return q, fault.Invalid.New("by: must be count, decay, rising or users")
	case q.HalfLife < 0 || (q.HalfLife > 0 && q.By != ByDecay):
		return q, fault.Invalid.New("half_life: must be positive, and goes only with by=decay")
	}

	end := bucket.Time(bucket.MinuteOf(now) + 1)
	switch {
	case q.Start.IsZero() && q.End.IsZero():
		q.Window = cmp.Or(q.Window, time.Hour)
		if q.Window < time.Minute || q.Window > maxWindow {
			return q, fault.Invalid.New("window: must be from 1m to 7d")
		}
		q.Window = (q.Window + time.Minute - 1).Truncate(time.Minute)
		q.Start, q.End = end.Add(-q.Window), end
		return q, nil
	case q.Window != 0:
		return q, fault.Invalid.New("window: give either it, or start and end")
	case q.Start.IsZero():
		return q, fault.Invalid.New("start: is needed with end")
	case q.End.IsZero():
		q.End = end
	}
	if !q.Start.Before(q.End) {
		return q, fault.Invalid.New("start: must be before end")
	}
	q.Start, q.End = bucket.Time(bucket.MinuteOf(q.Start)), bucket.Time(bucket.MinuteOf(q.End.Add(-1))+1)
	return q, nil
}

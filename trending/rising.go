package trending

import (
	"context"
	"slices"

	"github.com/trendline/trendline/internal/counting/bucket"
)

const (
	// risingCandidates is how many of a window's leading items by count are scored.
	risingCandidates = 4096
	// risingFactor is how many times its expected users an item needs to be rising.
	risingFactor = 2
)

// unit is what an item is measured in. One item's score never mixes the two.
type unit int

const (
	inUsers unit = iota
	inEvents
)

// rising returns the window's first items that are rising.
func (l *lister) rising(ctx context.Context) ([]bucket.Total, error) {
	candidates, err := l.merge(ctx, nil, risingCandidates)
	if err != nil || len(candidates.Totals) == 0 {
		return nil, err
	}
	s := l.request.span
	base, err := l.baseline(ctx, span{s.start, min(s.end, l.minute+1)})
	if err != nil {
		return nil, err
	}
	least, anonymous := int64(l.engine.opts.RisingMinUsers), l.anonymous()
	var rising []bucket.Total
	for _, total := range candidates.Totals {
		if total.Lower < least {
			break
		}
		d := describe(l.copies, total.Item)
		observed, in := float64(min(d.Users(), total.Lower)), inUsers
		if observed == 0 && d.Dropped == 0 && anonymous {
			observed, in = float64(total.Lower), inEvents
		}
		if observed < float64(least) {
			continue
		}
		if expected := base.expected(total.Item, in, observed/risingFactor); observed >= risingFactor*expected {
			total.Score = base.score(total.Item, in, observed, expected)
			rising = append(rising, total)
		}
	}
	slices.SortFunc(rising, bucket.Compare)
	return rising[:min(l.request.K, len(rising))], nil
}

// score is the square of how many standard deviations an item is above its usual level.
func (base baseline) score(item string, in unit, observed, expected float64) float64 {
	if len(base.days) == 0 || expected == 0 {
		// Arrivals by chance have a variance equal to their mean.
		return (observed - expected) * (observed - expected) / (expected + 1)
	}
	// Whole days differ by more than chance: it is the deviation that grows in step with the level.
	usual := base.median(item, in, expected)
	deviations := (observed - usual) / (usual + 1)
	return deviations * deviations
}

// anonymous reports whether events may stand in for users, for an item that has none in the
// window. Most of the window's events must name no user, and no bucket may have had to
// drop the users of an item.
func (l *lister) anonymous() bool {
	var events, named float64
	for i, b := range l.copies {
		withUsers := b.Notes.Named()
		if withUsers > 0 && b.Notes.Len() >= l.store().CapacityOf(l.window[i]) {
			return false
		}
		named += float64(withUsers)
		for _, e := range b.Entries {
			events += float64(max(e.Score-e.Offset, 0))
		}
	}
	return 2*named < events
}

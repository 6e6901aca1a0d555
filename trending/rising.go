package trending

import (
	"context"
	"slices"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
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
	predict := base.predict
	if l.request.Category == record.Phrase {
		phrases, err := l.phraseBaseline(ctx, base)
		if err != nil {
			return nil, err
		}
		predict = phrases.predict
	}
	l.expected = map[string]float64{}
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
		if expected, score := predict(total, in, observed); observed >= risingFactor*expected {
			total.Score, l.expected[total.Item] = score, expected
			rising = append(rising, total)
		}
	}
	slices.SortFunc(rising, bucket.Compare)
	return rising[:min(l.request.K, len(rising))], nil
}

// predict returns what is expected of an item, and its score: the square of how many standard deviations
// it is above its usual level. For an item that is not rising, it may stop early with rough values.
func (base baseline) predict(total bucket.Total, in unit, observed float64) (expected, score float64) {
	expected = base.expected(total.Item, in, observed/risingFactor)
	if len(base.days) == 0 || expected == 0 || observed < risingFactor*expected {
		return expected, chanceScore(observed, expected)
	}
	// Whole days differ by more than chance explains, so here the standard deviation, and not the
	// variance, is taken to grow in step with the usual level.
	usual := base.median(total.Item, in, expected)
	deviations := (observed - usual) / (usual + 1)
	return expected, deviations * deviations
}

// chanceScore returns the square of how many standard deviations observed is from expected, for
// arrivals by chance (a Poisson process), whose variance equals their mean.
func chanceScore(observed, expected float64) float64 {
	return (observed - expected) * (observed - expected) / (expected + 1)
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

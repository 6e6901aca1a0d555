package trending

import (
	"context"

	"github.com/trendline/trendline/internal/counting/bucket"
)

const (
	// commonPhrases is how many of the previous day's leading phrases measure the traffic.
	commonPhrases = 32
	// maxForgiven is the most users that phraseBaseline takes off an item's expected users.
	maxForgiven = 4
)

// phraseBaseline is the baseline of phrases, which differ from other items in two ways.
//
// First, their counts follow how much people write. So a phrase is also expected to keep the share of
// the traffic that it had on the previous day. Otherwise "the" would rise whenever a big event brought
// twice the people.
//
// Second, phrases overflow a bucket even in a small community, so even a phrase that nobody has ever
// used has an upper bound of a few users. Those few users are forgiven, that is, taken off what is
// expected. Otherwise no small story could rise.
type phraseBaseline struct {
	baseline
	previousDay []*bucket.Bucket
	// traffic is the count of the common phrases in the window, divided by their count on the previous
	// day.
	traffic float64
	// forgiven is the number of users expected of a phrase that nobody has used, up to maxForgiven.
	forgiven float64
}

func (l *lister) phraseBaseline(ctx context.Context, base baseline) (p phraseBaseline, err error) {
	p.baseline, p.forgiven = base, min(base.expected("", inUsers, maxForgiven), maxForgiven) // No item is empty.
	end := l.request.span.inHours().start
	before := span{max(end-day, oldestHour(l.series, l.minute)), end}
	if p.previousDay, err = l.load(ctx, l.present(before.cover(l.series, l.minute, true))); err != nil {
		return p, err
	}
	var now, then float64
	for _, common := range bucket.Merge(p.previousDay, nil, commonPhrases, nil).Totals {
		now, then = now+leastCount(l.copies, common.Item), then+float64(common.Lower)
	}
	p.traffic = now / max(then, 1)
	return p, nil
}

// predict is baseline.predict for a phrase.
func (p phraseBaseline) predict(total bucket.Total, in unit, observed float64) (expected, score float64) {
	enough := observed / risingFactor
	expected = p.traffic * leastCount(p.previousDay, total.Item) * observed / float64(total.Lower)
	if expected <= enough {
		expected = max(expected, p.expected(total.Item, in, enough+p.forgiven)-p.forgiven)
	}
	return expected, chanceScore(observed, expected)
}

// leastCount returns the lower bound of an item's count in some buckets, taking no bucket as below 0.
func leastCount(buckets []*bucket.Bucket, item string) (sum float64) {
	for _, b := range buckets {
		lower, _ := b.Bounds(item)
		sum += float64(max(lower, 0))
	}
	return sum
}

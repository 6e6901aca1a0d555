package trending

import (
	"context"

	"github.com/trendline/trendline/internal/counting/bucket"
)

// commonItems is how many of the previous day's leading items measure the traffic.
const commonItems = 32

// traffic predicts a phrase's count from how much people are writing. Without it, "the" would
// rise whenever twice as many people write as on other days, as they do during a big event.
type traffic struct {
	previousDay []*bucket.Bucket
	// ratio is the window's traffic over the previous day's.
	ratio float64
}

// traffic compares the window with the day before it, by the counts of the commonest phrases.
func (l *lister) traffic(ctx context.Context) (t traffic, err error) {
	end := l.request.span.inHours().start
	before := span{max(end-day, span{0, l.minute - bucket.HoursKept}.inHours().end), end}
	if t.previousDay, err = l.load(ctx, l.present(before.cover(l.series, l.minute, true))); err != nil {
		return t, err
	}
	var now, then float64
	for _, common := range bucket.Merge(t.previousDay, nil, commonItems, nil).Totals {
		now, then = now+leastCount(l.copies, common.Item), then+float64(common.Lower)
	}
	t.ratio = now / max(then, 1)
	return t, nil
}

// expected returns the count that an item would have in the window, at its share of the previous day.
func (t traffic) expected(item string) float64 { return t.ratio * leastCount(t.previousDay, item) }

func leastCount(buckets []*bucket.Bucket, item string) (sum float64) {
	for _, b := range buckets {
		lower, _ := b.Bounds(item)
		sum += float64(max(lower, 0))
	}
	return sum
}

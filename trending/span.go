package trending

import (
	"math"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/phrase"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
)

// span is the minutes [start, end).
type span struct{ start, end int64 }

// firstMinute is the oldest minute that is read from a bucket of its own.
func firstMinute(now int64) int64 { return now + 1 - bucket.MinutesKept }

// kept reports whether a series' buckets still reach back to the span's start.
func (s span) kept(series string, now int64) bool { return s.start >= now-bucket.HoursKeptOf(series) }

// oldestHour returns the start of the oldest hour that is kept whole.
func oldestHour(series string, now int64) int64 {
	return span{0, now - bucket.HoursKeptOf(series)}.inHours().end
}

// inHours widens the span to whole hours.
func (s span) inHours() span {
	return span{bucket.Floor(s.start, bucket.Hour), -bucket.Floor(-s.end, bucket.Hour)}
}

// rounded widens the span to whole hours wherever the buckets of its minutes are no longer kept.
func (s span) rounded(now int64) span {
	if s.start >= firstMinute(now) {
		return s
	}
	hours := s.inHours()
	if hours.end-bucket.Hour >= firstMinute(now) {
		hours.end = s.end
	}
	return hours
}

// spanOf returns what a resolved query covers.
func spanOf(q Query, now int64) (span, error) {
	s := span{bucket.MinuteOf(q.Start), bucket.MinuteOf(q.End)}
	if !s.kept(q.Category, now) {
		if record.Transient(q.Category) {
			return s, fault.Invalid.New("start: phrases are kept for %s", wire.FormatDuration(phrase.Life))
		}
		return s, fault.Invalid.New("start: further back than 8 days needs exact=true")
	}
	return s.rounded(now), nil
}

// cover returns the buckets that make up a rounded span, newest first. With wholeHours, the bucket of a
// closed hour is used in place of its minutes, because the hour may have been corrected by an exact
// count.
func (s span) cover(series string, now int64, wholeHours bool) []bucket.ID {
	var ids []bucket.ID
	for end := min(s.end, now+bucket.Skew+1); end > s.start; {
		id := bucket.Containing(series, end-1, bucket.Hour)
		whole := id.End() == end && id.Start >= s.start
		if !whole || (id.Start >= firstMinute(now) && (!wholeHours || end > now)) {
			id = bucket.ID{Series: series, Start: end - 1, Span: bucket.Minute}
		}
		ids, end = append(ids, id), id.Start
	}
	return ids
}

// decay returns the weight of a bucket for ByDecay. The bucket's age is measured from its middle to the
// minute newest.
func decay(id bucket.ID, newest int64, halfLife time.Duration) float64 {
	age := max(0, float64(newest-id.Start)-float64(id.Span-1)/2)
	if halfLife > 0 {
		return math.Exp2(-age / halfLife.Minutes())
	}
	return 1 / (age + 1)
}

package trending

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/bucket"
	"github.com/trendline/trendline/internal/fault"
	"github.com/trendline/trendline/internal/sketch"
)

// Hour is one hour of one category.
type Hour struct {
	Category string
	Start    time.Time
}

// Correction is an exact count of an hour.
type Correction struct {
	Hour
	// Items are the hour's leading items, at most Engine.Capacity, in any order.
	Items []ExactCount
	// MaxUnlisted is the greatest count among the rest.
	MaxUnlisted int64
	// Positions has, for each partition of the log, the position after the last one counted.
	Positions map[int]int64
}

// ExactCount is one item of a Correction.
type ExactCount struct {
	Key string
	// Spelling is a hashtag as someone wrote it, without "#". It may be empty.
	Spelling string
	Count    int64
}

// Capacity is how many items a bucket lists.
func (e *Engine) Capacity() int { return e.opts.Capacity }

// Uncorrected lists, newest first, the closed hours whose bucket is approximate:
// it was never corrected, or has had late events since.
func (e *Engine) Uncorrected(ctx context.Context) ([]Hour, error) {
	categories, err := e.Categories(ctx)
	if err != nil {
		return nil, err
	}
	now := bucket.MinuteOf(e.opts.Now())
	var hours []Hour
	for _, category := range categories {
		closed := slices.DeleteFunc(bucket.Readable(category, now), func(id bucket.ID) bool { return id.Span != bucket.Hour || id.End() > now })
		heads, err := e.store.Heads(ctx, closed...)
		if err != nil {
			return nil, unavailable(err)
		}
		for i, head := range heads {
			if !head.Exact() && !head.Corrected {
				hours = append(hours, Hour{category, bucket.Time(closed[i].Start)})
			}
		}
	}
	slices.SortStableFunc(hours, func(a, b Hour) int { return b.Start.Compare(a.Start) })
	return hours, nil
}

// Correct replaces an hour's bucket with an exact count. It returns ErrConflict
// if the bucket already has events that the count has not.
func (e *Engine) Correct(ctx context.Context, c Correction) error {
	category, err := ParseCategory(c.Category)
	if err != nil {
		return err
	}
	id := bucket.Containing(category, bucket.MinuteOf(c.Start), bucket.Hour)
	switch {
	case !c.Start.Equal(bucket.Time(id.Start)) || id.Life(e.opts.Now()) <= 0:
		return fault.Invalid.New("start: must be the start of an hour of the last 8 days")
	case len(c.Items) > e.opts.Capacity:
		return fault.Invalid.New("items: must be at most %d", e.opts.Capacity)
	}
	exact := &bucket.Bucket{Head: bucket.Head{Marks: c.Positions, Trim: max(c.MaxUnlisted, 0)}}
	var spellings []bucket.Note
	for _, item := range c.Items {
		if item.Count > 0 {
			exact.Entries = append(exact.Entries, bucket.Entry{Item: item.Key, Score: item.Count})
		}
		if cmp.Or(item.Spelling, item.Key) != item.Key {
			spellings = append(spellings, bucket.Note{Hash: sketch.Hash([]byte(item.Key)), Weight: max(item.Count, 1), Spelling: []byte(item.Spelling)})
		}
	}
	exact.Sort()
	defer e.forgetAnswers()
	if err = e.folder.Correct(ctx, id, exact, spellings); errors.Is(err, bucket.ErrMoved) {
		return fault.Conflict.New("the hour has had events since it was counted")
	}
	return unavailable(err)
}

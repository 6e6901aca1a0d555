package ingest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/sketch"
	"github.com/trendline/trendline/internal/platform/fault"
)

// Hour is one hour of one category.
type Hour struct {
	Category string
	Start    time.Time
}

// Correction is an exact count of an hour.
type Correction struct {
	Hour
	// Items are the hour's leading items, at most a bucket's capacity, in any order.
	Items []ExactCount
	// MaxUnlisted is the greatest count among the rest.
	MaxUnlisted int64
	// Owed is the most by which any one item's retractions outnumber its events in the hour.
	Owed int64
	// Positions has, for each partition of the log, the position after the last record that was
	// counted.
	Positions map[int]int64
}

// ExactCount is one item of a Correction.
type ExactCount struct {
	Key string
	// Spelling is a hashtag as someone wrote it, without "#". It may be empty.
	Spelling string
	Count    int64
}

// Uncorrected lists, newest first, the closed hours whose bucket is approximate:
// it was never corrected, or has had late events since.
func (p *Pipeline) Uncorrected(ctx context.Context) ([]Hour, error) {
	ids, err := p.Folder.Approximate(ctx)
	if err != nil {
		return nil, Unreachable(err)
	}
	var hours []Hour
	for _, id := range ids {
		hours = append(hours, Hour{id.Series, bucket.Time(id.Start)})
	}
	slices.SortStableFunc(hours, func(a, b Hour) int { return b.Start.Compare(a.Start) })
	return hours, nil
}

// Correct replaces an hour's bucket with an exact count. It returns fault.Conflict
// if the bucket already has events that the count has not.
func (p *Pipeline) Correct(ctx context.Context, c Correction) error {
	category, err := ParseCategory(c.Category)
	if err != nil {
		return err
	}
	id := bucket.Containing(category, bucket.MinuteOf(c.Start), bucket.Hour)
	switch {
	case !c.Start.Equal(bucket.Time(id.Start)) || id.Life(p.config.Now()) <= 0:
		return fault.Invalid.New("start: must be the start of an hour of the last 8 days")
	case len(c.Items) > p.config.Capacity:
		return fault.Invalid.New("items: must be at most %d", p.config.Capacity)
	}
	exact := &bucket.Bucket{Head: bucket.Head{Marks: c.Positions, Trim: max(c.MaxUnlisted, 0), Owed: c.Owed}}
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
	if err = p.Folder.Correct(ctx, id, exact, spellings); errors.Is(err, bucket.ErrMoved) {
		return fault.Conflict.New("the hour has had events since it was counted")
	}
	return Unreachable(err)
}

package tally

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// A sample is drawn from at most timeSlices × sliceIDs ids.
const (
	timeSlices = 40
	sliceIDs   = 1000
	// tweetsAtOnce is how many tweets one query reads.
	tweetsAtOnce = 1000
)

// Sample returns up to n of the public tweets of [start, end) whose phrases count in a scope, oldest first.
func (t *Tally) Sample(ctx context.Context, scope string, start, end time.Time, n int) (sample []*store.Tweet, err error) {
	ids, err := t.candidates(ctx, scope, snowflake.FirstAt(start), snowflake.FirstAt(end))
	if err != nil {
		return nil, err
	}
	if len(ids) > n { // Choosing by a hash keeps most of a sample in the next one, so stories do not flicker.
		slices.SortFunc(ids, func(a, b int64) int { return cmp.Compare(hashID(a), hashID(b)) })
		ids = ids[:n]
	}
	for some := range slices.Chunk(ids, tweetsAtOnce) {
		tweets, err := t.db.Tweets(ctx, some)
		if err != nil {
			return nil, err
		}
		// The tally may be behind.
		sample = append(sample, slices.DeleteFunc(tweets, func(tweet *store.Tweet) bool { return !tweet.Live() || tweet.Uncounted })...)
	}
	slices.SortFunc(sample, func(a, b *store.Tweet) int { return cmp.Compare(a.ID, b.ID) })
	return sample, nil
}

// candidates returns the ids in [from, to): all of them, or if they are too many, some from every part of that time.
func (t *Tally) candidates(ctx context.Context, scope string, from, to int64) ([]int64, error) {
	ids, err := t.db.WithPhrases(ctx, scope, from, to, timeSlices*sliceIDs)
	if err != nil || len(ids) < timeSlices*sliceIDs {
		return ids, err
	}
	ids = ids[:0]
	for step := (to-from)/timeSlices + 1; from < to; from += step {
		some, err := t.db.WithPhrases(ctx, scope, from, min(from+step, to), sliceIDs)
		if err != nil {
			return nil, err
		}
		ids = append(ids, some...)
	}
	return ids, nil
}

func hashID(id int64) uint64 {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], uint64(id))
	return xxh3.Hash(bytes[:])
}

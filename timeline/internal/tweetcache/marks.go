package tweetcache

import (
	"context"
	"maps"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Marks is how often a tweet has been liked and bookmarked. Likes come far more often
// than any other change, so they replace only this, and leave the tweet's entry in place.
type Marks struct {
	store.MarkCounts
	// ByEmoji is the reactions decoded, or nil if there are none.
	ByEmoji map[string]int64
	// changes is the value that the entry's markChanges had before the counts were read. The counts are fresh
	// while the two are equal.
	changes int64
}

func newMarks(counts store.MarkCounts, changes int64) *Marks {
	m := &Marks{MarkCounts: counts, changes: changes}
	if counts.Reactions != "" {
		m.ByEmoji = counts.ReactionCounts()
	}
	return m
}

// FreshMarks returns the tweet's counts, or nil if they must be loaded.
func (e *Entry) FreshMarks() *Marks {
	if m := e.marks.Load(); m != nil && m.changes == e.markChanges.Load() {
		return m
	}
	return nil
}

// LoadMarks returns the counts of entries by id, and keeps them in the entries.
func LoadMarks(ctx context.Context, db *store.DB, entries []*Entry) (map[int64]*Marks, error) {
	changes, loaded := make([]int64, len(entries)), map[int64]*Marks{}
	for i, e := range entries {
		changes[i], loaded[e.ID] = e.markChanges.Load(), &Marks{}
	}
	rows, err := db.MarkCounts(ctx, slices.Collect(maps.Keys(loaded)))
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		loaded[row.Tweet] = newMarks(row, 0)
	}
	for i, e := range entries {
		kept := *loaded[e.ID]
		kept.changes = changes[i]
		e.marks.Store(&kept)
	}
	return loaded, nil
}

// markObserver replaces or voids the counts of the cached tweets that are liked or bookmarked.
type markObserver struct{ tweets *Tweets }

func (o markObserver) Reset() {}

func (o markObserver) Apply(changes []changelog.Entry) {
	o.tweets.mu.Lock()
	defer o.tweets.mu.Unlock()
	for _, change := range changes {
		if change.Kind != changelog.Liked && change.Kind != changelog.Bookmarked {
			continue
		}
		e, cached := o.tweets.values.Peek(change.Tweet)
		if !cached {
			continue
		}
		n := e.markChanges.Add(1)
		if counts, carried := change.MarkCounts(); carried {
			e.marks.Store(newMarks(counts, n))
		}
	}
}

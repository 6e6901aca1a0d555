package stream

import (
	"context"
	"maps"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// A query of a replay asks for about replayRows, and at least minAuthorRows for each author.
const (
	replayRows    = 2000
	minAuthorRows = 8
)

// replay finds in SQL the tweets that a stream has missed, and reads each only once.
//
// SQL lists an author's tweets by id, and a stream needs them in commit order. The two
// differ only a little: a tweet that committed before another is stamped at most slack
// after it. So a tweet can be given out once every author has been read that far past it.
type replay struct {
	db                *store.DB
	reader            *privacy.Circle
	afterSeq, lastSeq int64
	slack             int64 // in milliseconds
	// unread holds the authors who may have more, each with the last id that was read.
	unread map[string]int64
	// found is in commit order.
	found []change
}

func newReplay(ctx context.Context, feeds *feed.Feeds, user string, from cursor.Since, goal store.Head) (*replay, error) {
	reader, err := feed.LoadReader(ctx, feeds.DB.Queries, user)
	if err != nil {
		return nil, err
	}
	after, afterSeq := from.Bounds(goal)
	r := &replay{db: feeds.DB, reader: &reader.Circle, afterSeq: afterSeq, lastSeq: goal.Seq,
		slack: 2*goal.Lag + check.ClockAllowance.Milliseconds(), unread: map[string]int64{}}
	for _, author := range reader.Sources {
		r.unread[author] = max(after, from.ID)
	}
	return r, r.readTags(ctx, feeds, reader.Tags, max(after, from.ID))
}

// next returns the next tweets, and whether they are the last. It gives the same
// ones until they are dropped.
func (r *replay) next(ctx context.Context) (next []change, done bool, err error) {
	for {
		next = r.found[:min(len(r.found), step)]
		var latest int64
		for _, p := range next {
			latest = max(latest, p.id)
		}
		var behind []string
		for _, author := range slices.Sorted(maps.Keys(r.unread)) {
			if len(next) == 0 || snowflake.Time(r.unread[author]).UnixMilli() <= snowflake.Time(latest).UnixMilli()+r.slack {
				behind = append(behind, author)
			}
		}
		if len(behind) == 0 {
			return next, len(r.unread) == 0 && len(next) == len(r.found), nil
		}
		if err := r.read(ctx, behind); err != nil {
			return nil, false, err
		}
	}
}

func (r *replay) drop(n int) { r.found = r.found[n:] }

func (r *replay) read(ctx context.Context, authors []string) error {
	ids := make([]int64, len(authors))
	for i, author := range authors {
		ids[i] = r.unread[author]
	}
	limit := max(replayRows/len(authors), minAuthorRows)
	rows, err := r.db.PublishedAfter(ctx, authors, ids, limit)
	if err != nil {
		return err
	}
	counts := map[string]int{}
	for _, row := range rows {
		counts[row.Source]++
		r.unread[row.Source] = max(r.unread[row.Source], row.ID)
		if r.afterSeq < row.Offset && row.Offset <= r.lastSeq && r.reader.Accepts(changelog.NewTies(row.Cited, row.Replied)) {
			r.found = append(r.found, change{changelog.Posted, row.Offset, row.ID})
		}
	}
	for _, author := range authors {
		if counts[author] < limit {
			delete(r.unread, author)
		}
	}
	r.found = inOrder(r.found)
	return nil
}

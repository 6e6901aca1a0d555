package tally

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

// like is n likes of a tweet that were made in one minute. A negative n takes them back.
type like struct {
	store.TweetMinute
	user string
	n    int64
}

func likeOf(c *changelog.Entry) like {
	l := like{store.TweetMinute{ID: c.Tweet, Minute: c.Minute}, c.User, 1}
	if c.Kind == changelog.Undone {
		l.n = -1
	}
	return l
}

func likesOf(id int64) store.TallyKey { return store.TallyKey{ID: id, Kind: store.LikeTally} }

// appendCount appends the like's count under a tally. It appends nothing if the tally has no source, as when
// the tweet is not public.
func (l like) appendCount(counts []write.Count, t store.Tally) []write.Count {
	if t.Source == "" {
		return counts
	}
	return append(counts, write.Count{Category: categories[store.LikeTally], Item: t.Source, UserID: l.user, Time: time.Unix(60*l.Minute, 0), N: l.n, Scopes: t.Scopes})
}

// moveLikes stores the batch's likes, and returns their counts. The earlier likes of a tweet whose
// tally is among old are taken back, and counted again under its wanted tally if it has one.
func (b *batch) moveLikes(ctx context.Context, tx *store.Tx, old []store.Tally) (counts []write.Count, err error) {
	var moved []int64
	for _, t := range old {
		if t.Kind == store.LikeTally {
			moved = append(moved, t.ID)
		}
	}
	earlier, err := tx.LikesByMinute(ctx, moved)
	if err != nil {
		return nil, err
	}
	saved := map[store.TweetMinute]int64{}
	for minute, n := range earlier {
		wanted, live := b.wanted[likesOf(minute.ID)]
		counts = like{minute, "", -n}.appendCount(counts, b.stored[likesOf(minute.ID)])
		if counts = (like{minute, "", n}).appendCount(counts, wanted); !live {
			saved[minute] = 0
		}
	}

	b.likes = slices.DeleteFunc(b.likes, func(l like) bool { return b.wanted[likesOf(l.ID)].ID == 0 }) // Its tweet is deleted.
	minutes := make([]store.TweetMinute, len(b.likes))
	for i, l := range b.likes {
		minutes[i] = l.TweetMinute
	}
	sums, err := tx.LikesIn(ctx, minutes)
	if err != nil {
		return nil, err
	}
	for _, l := range b.likes {
		if sums[l.TweetMinute]+l.n >= 0 { // Otherwise the like is older than the tally, and was never counted.
			sums[l.TweetMinute] += l.n
			counts = l.appendCount(counts, b.wanted[likesOf(l.ID)])
		}
	}
	maps.Copy(saved, sums)
	return counts, tx.SaveLikeMinutes(ctx, saved)
}

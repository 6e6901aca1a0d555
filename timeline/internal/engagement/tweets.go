package engagement

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/trendline/trendline/timeline/internal/rank"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	// maxBytes bounds the tweets that are kept, and those that one update reads.
	maxBytes = 32 << 20
	// maxListed is how many of the newest tweets are read at the start, and how many of the newest with likes.
	maxListed = 50_000
	// tweetsAtOnce is how many tweets one round of queries reads.
	tweetsAtOnce = 200
)

// Floor returns the id that the tweets of the window are above.
func Floor(now time.Time) int64 { return snowflake.FirstAt(now.Add(-window)) }

// tweets holds the tweets that graphs are made from. It is not safe for concurrent use.
type tweets struct {
	db    *store.DB
	bytes int
	held  map[int64]*tweet
	// unread holds the tweets that must still be read, and unlisted says that the recent tweets must be
	// listed again. Both survive an update that fails.
	unread   map[int64]bool
	unlisted bool
}

func newTweets(db *store.DB, bytes int) *tweets {
	return &tweets{db: db, bytes: bytes, held: map[int64]*tweet{}, unread: map[int64]bool{}}
}

func (t *tweets) all() []*rank.Tweet {
	all := make([]*rank.Tweet, 0, len(t.held))
	for _, tweet := range t.held {
		all = append(all, &tweet.Tweet)
	}
	return all
}

func weight(t *tweet) int {
	bytes := 150 + len(t.Author.Name) + len(t.source)
	for _, a := range t.Acts {
		bytes += 40 + len(a.Name)
	}
	return bytes
}

// refresh reads the tweets that have changed, the newest first, or as many as there is room for. It returns how many rows it kept.
func (t *tweets) refresh(ctx context.Context, c changed, now time.Time) (rows int, err error) {
	floor := Floor(now)
	defer t.trim(now)
	if len(t.unread) > maxTracked+2*maxListed { // Changes come faster than they are read.
		c.all, t.unread = true, map[int64]bool{}
	}
	maps.Copy(t.unread, c.ids)
	if c.all || len(c.accounts) > 0 {
		for id, tweet := range t.held {
			if c.all || c.accounts[tweet.Author.Name] || c.accounts[tweet.source] {
				t.unread[id] = true
			}
		}
	}
	if t.unlisted = t.unlisted || c.unlisted || c.all; t.unlisted {
		if err := t.list(ctx, floor); err != nil {
			return 0, err
		}
	}
	maps.DeleteFunc(t.unread, func(id int64, _ bool) bool { return id <= floor })
	ids, room := slices.Sorted(maps.Keys(t.unread)), t.bytes
	slices.Reverse(ids)
	for step := range slices.Chunk(ids, tweetsAtOnce) {
		loaded, err := load(ctx, t.db, step)
		if err != nil {
			return rows, err
		}
		for _, id := range step {
			delete(t.unread, id)
			delete(t.held, id)
		}
		for _, tweet := range loaded {
			t.held[tweet.ID], room, rows = tweet, room-weight(tweet), rows+1+len(tweet.Acts)
		}
		if room <= 0 {
			break
		}
	}
	return rows, nil
}

// list adds the recent tweets that are not held to those that must be read.
func (t *tweets) list(ctx context.Context, floor int64) error {
	for _, source := range []func(context.Context, int64, int) ([]int64, error){t.db.RecentSubjects, t.db.RecentLiked} {
		ids, err := source(ctx, floor, maxListed)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if t.held[id] == nil {
				t.unread[id] = true
			}
		}
	}
	t.unlisted = false
	return nil
}

// trim drops the tweets that have left the window, and then those of least worth until the rest fit.
func (t *tweets) trim(now time.Time) {
	floor, excess := Floor(now), -t.bytes
	maps.DeleteFunc(t.held, func(id int64, _ *tweet) bool { return id <= floor })
	for _, tweet := range t.held {
		excess += weight(tweet)
	}
	if excess <= 0 {
		return
	}
	type valued struct {
		*tweet
		worth float64
	}
	list := make([]valued, 0, len(t.held))
	for _, tweet := range t.held {
		list = append(list, valued{tweet, tweet.Worth(now.UnixMilli())})
	}
	slices.SortFunc(list, func(a, b valued) int { return cmp.Or(cmp.Compare(a.worth, b.worth), cmp.Compare(a.ID, b.ID)) })
	for ; excess > 0; list = list[1:] {
		excess -= weight(list[0].tweet)
		delete(t.held, list[0].ID)
	}
}

package tweetcache

import (
	"context"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/platform/lru"
	"github.com/trendline/trendline/timeline/internal/batch"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	tweetBytes  = 64 << 20
	loadTimeout = 30 * time.Second
)

// Entry is a live tweet. It never changes; a new retweet count makes a new entry.
type Entry struct {
	// Seq is the tweet's number in the log, or 0 for history.
	Seq    int64
	Author changelog.UserHash
	Rendering
	*store.Tweet
}

// Rendering is what is worked out once for a tweet, and not for each page.
type Rendering struct {
	JSON     []byte
	Hashtags []string
}

func (e *Entry) weight() int {
	return 420 + cap(e.JSON) + len(e.Text) + len(e.Media) + len(e.Metadata) + 32*len(e.Hashtags)
}

// Item is a live tweet, with its original if it is a retweet.
type Item struct {
	*Entry
	Of *Entry
}

// Tweets is the cache of tweets. It is safe for concurrent use.
type Tweets struct {
	db     *store.DB
	log    *changelog.Log
	render func(*store.Tweet) Rendering
	loads  *batch.Batcher[*lookup]

	mu      sync.Mutex
	entries *lru.Cache[int64, *Entry]
}

// lookup is ids, and beside each its entry once that is found.
type lookup struct {
	ids     []int64
	entries []*Entry
}

// NewTweets returns an empty cache that observes log.
func NewTweets(db *store.DB, log *changelog.Log, render func(*store.Tweet) Rendering) *Tweets {
	c := &Tweets{db: db, log: log, render: render}
	c.loads = batch.New(c.load)
	c.Reset()
	log.Observe(c)
	return c
}

// Run loads what is missing, until life ends.
func (c *Tweets) Run(life context.Context) { c.loads.Run(life) }

// Reset empties the cache.
func (c *Tweets) Reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = lru.New[int64](tweetBytes, (*Entry).weight)
}

// Apply drops the tweets that have changed.
func (c *Tweets) Apply(changes []changelog.Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, change := range changes {
		if alters(change) {
			c.entries.Remove(change.Tweet)
		}
	}
}

func alters(c changelog.Entry) bool {
	return c.Kind == changelog.Removed || c.Kind == changelog.Recounted
}

// Items returns the live tweets among ids, in order. They are at least as new as
// the log was at the call.
func (c *Tweets) Items(ctx context.Context, ids []int64) ([]Item, error) {
	entries, err := c.get(ctx, ids)
	if err != nil {
		return nil, err
	}
	var shared []int64
	for _, e := range entries {
		if e != nil && e.Original != 0 {
			shared = append(shared, e.Original)
		}
	}
	originals, err := c.get(ctx, shared)
	if err != nil {
		return nil, err
	}
	items := make([]Item, 0, len(entries))
	for _, e := range entries {
		switch {
		case e == nil:
		case e.Original == 0:
			items = append(items, Item{Entry: e})
		default:
			if originals[0] != nil {
				items = append(items, Item{e, originals[0]})
			}
			originals = originals[1:]
		}
	}
	return items, nil
}

// get returns the entry for each id, or nil.
func (c *Tweets) get(ctx context.Context, ids []int64) ([]*Entry, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	l := &lookup{ids, make([]*Entry, len(ids))}
	if missing := c.find(l); len(missing) > 0 {
		if err := c.loads.Do(ctx, l); err != nil {
			return nil, err
		}
	}
	return l.entries, nil
}

// find fills in what the cache has, and returns the other ids.
func (c *Tweets) find(l *lookup) (missing []int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, id := range l.ids {
		if l.entries[i] == nil {
			if l.entries[i], _ = c.entries.Get(id); l.entries[i] == nil {
				missing = append(missing, id)
			}
		}
	}
	return missing
}

// load serves many lookups at once. So a new tweet is read from SQL once, however
// many pages and streams want it at the same moment.
func (c *Tweets) load(ctx context.Context, lookups []*lookup) error {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	at := c.log.Head()
	var missing []int64
	for _, l := range lookups {
		missing = append(missing, c.find(l)...)
	}
	rows, err := c.db.LocatedTweets(ctx, missing)
	if err != nil {
		return err
	}
	loaded := make(map[int64]*Entry, len(rows))
	for _, t := range rows {
		if t.Live() {
			loaded[t.ID] = &Entry{Seq: t.Offset, Author: changelog.HashUser(t.User), Rendering: c.render(t), Tweet: t}
		}
	}
	for _, l := range lookups {
		for i, id := range l.ids {
			if l.entries[i] == nil {
				l.entries[i] = loaded[id]
			}
		}
	}
	c.log.Since(at.Epoch, at.Seq, func(tail *changelog.Tail) {
		for _, change := range tail.After(at.Seq) {
			if alters(change) {
				delete(loaded, change.Tweet)
			}
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		for id, e := range loaded {
			c.entries.Put(id, e)
		}
	})
	return nil
}

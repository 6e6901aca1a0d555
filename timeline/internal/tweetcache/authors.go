package tweetcache

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/trendline/trendline/internal/platform/lru"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

const authorBytes = 32 << 20

// Authors is the cache of pulled authors' newest tweets. It is safe for concurrent use.
type Authors struct {
	db     *store.DB
	log    *changelog.Log
	length int

	mu    sync.Mutex
	lists *lru.Cache[string, list]
}

// list is every tweet of an author that is above the floor, newest first. Lists are
// shared, so no method changes one.
type list struct {
	tweets []listed
	floor  int64
}

type listed struct {
	id        int64
	retweeted changelog.UserHash
}

func (l list) weight() int { return 300 + 16*cap(l.tweets) }

func (l list) find(id int64) (int, bool) {
	return slices.BinarySearchFunc(l.tweets, id, func(t listed, id int64) int { return cmp.Compare(id, t.id) })
}

func (l list) first(n int) list {
	if len(l.tweets) > n {
		return list{l.tweets[:n], l.tweets[n].id}
	}
	return l
}

// page returns the newest n below an id, without retweets of hidden users.
func (l list) page(hidden changelog.UserSet, before int64, n int) span.Span {
	start, _ := l.find(before - 1)
	ids := make([]int64, 0, min(n, len(l.tweets)-start))
	for _, t := range l.tweets[start:] {
		if len(ids) == n {
			return span.Span{IDs: ids, Floor: t.id}
		}
		if !hidden.Has(t.retweeted) {
			ids = append(ids, t.id)
		}
	}
	return span.Span{IDs: ids, Floor: l.floor}
}

// NewAuthors returns an empty cache that observes log, and keeps length tweets for each author.
func NewAuthors(db *store.DB, log *changelog.Log, length int) *Authors {
	c := &Authors{db: db, log: log, length: length}
	c.Reset()
	log.Observe(c)
	return c
}

// Reset empties the cache.
func (c *Authors) Reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lists = lru.New[string](authorBytes, list.weight)
}

// Apply brings the cached lists up to date.
func (c *Authors) Apply(changes []changelog.Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.apply(changes)
}

// apply changes nothing twice, so it may be given changes again.
func (c *Authors) apply(changes []changelog.Entry) {
	for _, change := range changes {
		l, cached := c.lists.Peek(change.User)
		if !cached {
			continue
		}
		switch i, found := l.find(change.Tweet); {
		case change.Kind == changelog.Posted && !found && change.Tweet > l.floor:
			l.tweets = slices.Concat(l.tweets[:i], []listed{{change.Tweet, change.Retweeted}}, l.tweets[i:])
			c.lists.Put(change.User, l.first(c.length))
		case change.Kind == changelog.Removed && found:
			l.tweets = slices.Concat(l.tweets[:i], l.tweets[i+1:])
			c.lists.Put(change.User, l)
		case change.Kind == changelog.Rewritten || change.Kind == changelog.Erased:
			c.lists.Remove(change.User)
		}
	}
}

// Newest returns, for each of authors, the newest n tweets below an id, without
// retweets of hidden users.
func (c *Authors) Newest(ctx context.Context, authors []string, hidden changelog.UserSet, before int64, n int) ([]span.Span, error) {
	if len(authors) == 0 {
		return nil, nil
	}
	lists, missing := c.find(authors)
	if len(missing) > 0 {
		loaded, err := c.load(ctx, missing)
		if err != nil {
			return nil, err
		}
		lists = append(lists, loaded...)
	}
	spans := make([]span.Span, len(lists))
	for i, l := range lists {
		spans[i] = l.page(hidden, before, n)
	}
	return spans, nil
}

func (c *Authors) find(authors []string) (lists []list, missing []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, author := range authors {
		if l, found := c.lists.Get(author); found {
			lists = append(lists, l)
		} else {
			missing = append(missing, author)
		}
	}
	return lists, missing
}

func (c *Authors) load(ctx context.Context, authors []string) ([]list, error) {
	at := c.log.Head()
	rows, err := c.db.NewestOfEach(ctx, authors, c.length+1)
	if err != nil {
		return nil, err
	}
	lists := make([]list, len(authors))
	for i, author := range authors {
		tweets := make([]listed, len(rows[author]))
		for j, row := range rows[author] {
			tweets[j] = listed{row.ID, changelog.HashUser(row.OriginalUser)}
		}
		lists[i] = list{tweets: tweets}.first(c.length)
	}
	c.log.Since(at.Epoch, at.Seq, func(tail *changelog.Tail) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for i, author := range authors {
			c.lists.Put(author, lists[i])
		}
		c.apply(tail.After(at.Seq))
	})
	return lists, nil
}

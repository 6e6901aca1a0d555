package tweetcache

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/trendline/trendline/internal/platform/lru"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	authorBytes = 32 << 20
	// A list that is mostly hidden from a reader is made this many times longer, until it
	// has maxListLength tweets. Otherwise each of that reader's pages would go on in SQL.
	listGrowth    = 4
	maxListLength = 1 << 17
)

// Authors is the cache of pulled authors' newest tweets. It is safe for concurrent use.
type Authors struct {
	db     *store.DB
	log    *changelog.Log
	length int
	// loading is held for a load, so that pages which lack the same list load it once.
	loading *semaphore.Weighted

	mu    sync.Mutex
	lists *lru.Cache[string, list]
}

// list is every tweet of an author that is above the floor, newest first. Lists are
// shared, so no method changes one.
type list struct {
	author string
	tweets []listed
	floor  int64
	// length is the most tweets that it may hold.
	length int
}

type listed struct {
	id   int64
	ties changelog.Ties
}

func (l list) weight() int { return 300 + 24*cap(l.tweets) }

func (l list) find(id int64) (int, bool) {
	return slices.BinarySearchFunc(l.tweets, id, func(t listed, id int64) int { return cmp.Compare(id, t.id) })
}

func (l list) trimmed() list {
	if len(l.tweets) > l.length {
		l.tweets, l.floor = l.tweets[:l.length], l.tweets[l.length].id
	}
	return l
}

// page returns the newest n below an id that a reader receives. cluttered
// says that it found fewer because most of the list is hidden.
func (l list) page(reader *privacy.Circle, before int64, n int) (found span.Span, cluttered bool) {
	start, _ := l.find(before - 1)
	ids := make([]int64, 0, min(n, len(l.tweets)-start))
	for _, t := range l.tweets[start:] {
		if len(ids) == n {
			return span.Span{IDs: ids, Floor: t.id}, false
		}
		if t.ties == (changelog.Ties{}) || reader.Accepts(t.ties) {
			ids = append(ids, t.id)
		}
	}
	skipped := len(l.tweets) - start - len(ids)
	return span.Span{IDs: ids, Floor: l.floor}, l.floor != 0 && skipped > l.length/2
}

// NewAuthors returns an empty cache that observes log, and keeps length tweets for each author.
func NewAuthors(db *store.DB, log *changelog.Log, length int) *Authors {
	c := &Authors{db: db, log: log, length: length, loading: semaphore.NewWeighted(1)}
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

// apply updates the cached lists. It is idempotent.
func (c *Authors) apply(changes []changelog.Entry) {
	for _, change := range changes {
		l, cached := c.lists.Peek(change.User)
		if !cached {
			continue
		}
		switch i, found := l.find(change.Tweet); {
		case change.Kind == changelog.Posted && !found && change.Tweet > l.floor:
			l.tweets = slices.Concat(l.tweets[:i], []listed{{change.Tweet, change.Ties}}, l.tweets[i:])
			c.lists.Put(change.User, l.trimmed())
		case change.Kind == changelog.Removed && found:
			l.tweets = slices.Concat(l.tweets[:i], l.tweets[i+1:])
			c.lists.Put(change.User, l)
		case change.Kind == changelog.Rewritten || change.Kind == changelog.Erased:
			c.lists.Remove(change.User)
		}
	}
}

// Newest returns, for each of authors, the newest n tweets below an id that a
// reader receives. The reader must follow those authors.
func (c *Authors) Newest(ctx context.Context, authors []string, reader *privacy.Circle, before int64, n int) (spans []span.Span, err error) {
	for length := c.length; len(authors) > 0; length = min(length*listGrowth, maxListLength) {
		lists, missing := c.find(authors, length)
		loaded, err := c.load(ctx, missing, length)
		if err != nil {
			return nil, err
		}
		authors = nil
		for _, l := range append(lists, loaded...) {
			if found, cluttered := l.page(reader, before, n); cluttered && l.length < maxListLength {
				authors = append(authors, l.author)
			} else {
				spans = append(spans, found)
			}
		}
	}
	return spans, nil
}

// find returns the cached lists that have at least a length, and the other authors.
func (c *Authors) find(authors []string, length int) (lists []list, missing []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, author := range authors {
		if l, found := c.lists.Get(author); found && l.length >= length {
			lists = append(lists, l)
		} else {
			missing = append(missing, author)
		}
	}
	return lists, missing
}

func (c *Authors) load(ctx context.Context, authors []string, length int) ([]list, error) {
	if len(authors) == 0 {
		return nil, nil
	}
	if err := c.loading.Acquire(ctx, 1); err != nil {
		return nil, store.Unavailable(err)
	}
	defer c.loading.Release(1)
	at := c.log.Head()
	cached, missing := c.find(authors, length)
	rows, err := c.db.NewestOfEach(ctx, missing, length+1)
	if err != nil {
		return nil, err
	}
	lists := make([]list, len(missing))
	for i, author := range missing {
		tweets := make([]listed, len(rows[author]))
		for j, row := range rows[author] {
			tweets[j] = listed{row.ID, changelog.NewTies(row.Cited, row.Replied)}
		}
		lists[i] = list{author: author, tweets: tweets, length: length}.trimmed()
	}
	c.log.Since(at.Epoch, at.Seq, func(tail *changelog.Tail) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, l := range lists {
			c.lists.Put(l.author, l)
		}
		c.apply(tail.After(at.Seq))
	})
	return append(lists, cached...), nil
}

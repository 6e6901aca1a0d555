package trending

import (
	"sync"
	"time"

	golru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/platform/lru"
)

const (
	viewsKept   = 256
	surveysKept = 128
	copiesBytes = 128 << 20
)

// caches is what makes reading cheap. Each is bounded, and drops the least recently used.
type caches struct {
	views     *golru.Cache[Query, *view]
	surveys   *golru.Cache[string, *survey]
	surveying singleflight.Group
	copies    *copies
}

func newCaches(copies *copies) *caches {
	c := &caches{copies: copies}
	c.views, _ = golru.New[Query, *view](viewsKept)
	c.surveys, _ = golru.New[string, *survey](surveysKept)
	return c
}

// forgetAnswers makes the next query read Redis and the blocklist afresh. The
// copies stay, since they are checked against their buckets' versions.
func (e *Engine) forgetAnswers() {
	e.blocklist.expire()
	e.caches.Store(newCaches(e.caches.Load().copies))
}

// view returns the view of a resolved query.
func (c *caches) view(q Query) *view {
	if q.Window != 0 { // It is the same query when its window has moved on.
		q.Start, q.End = time.Time{}, time.Time{}
	}
	v, found := c.views.Get(q)
	if !found {
		v = &view{}
		if other, found, _ := c.views.PeekOrAdd(q, v); found {
			return other
		}
	}
	return v
}

// copies holds buckets as they were last read.
type copies struct {
	loading singleflight.Group

	mu    sync.Mutex
	cache *lru.Cache[bucket.ID, *bucketCopy]
}

type bucketCopy struct {
	*bucket.Bucket
	asOf      time.Time
	hasCounts bool
	bytes     int
}

func newCopies() *copies {
	return &copies{cache: lru.New[bucket.ID](copiesBytes, func(b *bucketCopy) int { return b.bytes })}
}

func (c *copies) get(id bucket.ID) *bucketCopy {
	c.mu.Lock()
	defer c.mu.Unlock()
	b, _ := c.cache.Get(id)
	return b
}

func (c *copies) put(id bucket.ID, b *bucketCopy) {
	b.bytes = b.Bytes()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cache.Put(id, b)
}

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
	viewsKept        = 256
	statusesKept     = 128
	bucketCacheBytes = 128 << 20
)

// caches is what makes reading cheap. Each is bounded, and drops the least recently used.
type caches struct {
	views       *golru.Cache[Query, *view]
	statuses    *golru.Cache[string, *categoryStatus]
	statusLoads singleflight.Group
	bucketCache *bucketCache
}

func newCaches(bucketCache *bucketCache) *caches {
	c := &caches{bucketCache: bucketCache}
	c.views, _ = golru.New[Query, *view](viewsKept)
	c.statuses, _ = golru.New[string, *categoryStatus](statusesKept)
	return c
}

// invalidateAnswers makes the next query read Redis and the blocklist afresh. The
// bucket cache is kept, since its entries are checked against the buckets' versions.
func (e *Engine) invalidateAnswers() {
	e.blocklist.expire()
	e.caches.Store(newCaches(e.caches.Load().bucketCache))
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

// bucketCache is an LRU cache of buckets as they were last read from Redis.
type bucketCache struct {
	loading singleflight.Group

	mu    sync.Mutex
	cache *lru.Cache[bucket.ID, *cachedBucket]
}

type cachedBucket struct {
	*bucket.Bucket
	asOf      time.Time
	hasCounts bool
	bytes     int
}

func newBucketCache() *bucketCache {
	return &bucketCache{cache: lru.New[bucket.ID](bucketCacheBytes, func(b *cachedBucket) int { return b.bytes })}
}

func (c *bucketCache) get(id bucket.ID) *cachedBucket {
	c.mu.Lock()
	defer c.mu.Unlock()
	b, _ := c.cache.Get(id)
	return b
}

func (c *bucketCache) put(id bucket.ID, b *cachedBucket) {
	b.bytes = b.Bytes()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cache.Put(id, b)
}

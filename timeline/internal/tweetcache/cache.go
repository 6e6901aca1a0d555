package tweetcache

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/platform/lru"
	"github.com/trendline/trendline/timeline/internal/batch"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
)

const loadTimeout = 30 * time.Second

// cache holds values that are loaded from SQL, and drops each when the log says that it
// has changed. It is safe for concurrent use.
type cache[K comparable, V any] struct {
	log    *changelog.Log
	bytes  int
	weight func(*V) int
	fetch  func(context.Context, []K) (map[K]*V, error)
	// alters returns the key whose value a change makes wrong, if any.
	alters func(changelog.Entry) (K, bool)
	loads  *batch.Batcher[*lookup[K, V]]

	mu     sync.Mutex
	values *lru.Cache[K, *V]
}

// lookup is one caller's keys. Each value is set, at its key's index, once it is found.
type lookup[K comparable, V any] struct {
	keys   []K
	values []*V
}

// observe empties the cache, and has the log keep it right from here on.
func (c *cache[K, V]) observe() {
	c.loads = batch.New(c.load)
	c.Reset()
	c.log.Observe(c)
}

// Run loads what is missing, until life ends.
func (c *cache[K, V]) Run(life context.Context) { c.loads.Run(life) }

// Reset empties the cache.
func (c *cache[K, V]) Reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.values = lru.New[K](c.bytes, c.weight)
}

// Apply drops the values that have changed.
func (c *cache[K, V]) Apply(changes []changelog.Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, change := range changes {
		if key, altered := c.alters(change); altered {
			c.values.Remove(key)
		}
	}
}

// Get returns the value for each key, or nil. They are at least as new as the log was at the call.
func (c *cache[K, V]) Get(ctx context.Context, keys []K) ([]*V, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	l := &lookup[K, V]{keys, make([]*V, len(keys))}
	if missing := c.find(l); len(missing) > 0 {
		if ctx.Err() != nil {
			return nil, store.Unavailable(ctx.Err())
		}
		if err := c.loads.Do(ctx, l); err != nil {
			return nil, err
		}
	}
	return l.values, nil
}

// find fills in what the cache has, and returns the other keys.
func (c *cache[K, V]) find(l *lookup[K, V]) (missing []K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, key := range l.keys {
		if l.values[i] == nil {
			if l.values[i], _ = c.values.Get(key); l.values[i] == nil {
				missing = append(missing, key)
			}
		}
	}
	return missing
}

// load serves many lookups at once. So a new tweet is read from SQL once, however
// many pages and streams want it at the same moment.
func (c *cache[K, V]) load(ctx context.Context, lookups []*lookup[K, V]) error {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	at := c.log.Head()
	missing := map[K]bool{}
	for _, l := range lookups {
		for _, key := range c.find(l) {
			missing[key] = true
		}
	}
	loaded, err := c.fetch(ctx, slices.Collect(maps.Keys(missing)))
	if err != nil {
		return err
	}
	for _, l := range lookups {
		for i, key := range l.keys {
			if l.values[i] == nil {
				l.values[i] = loaded[key]
			}
		}
	}
	c.log.Since(at.Epoch, at.Seq, func(tail *changelog.Tail) {
		for _, change := range tail.After(at.Seq) {
			if key, altered := c.alters(change); altered {
				delete(loaded, key)
			}
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		for key, value := range loaded {
			c.values.Put(key, value)
		}
	})
	return nil
}

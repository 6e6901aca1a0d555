package access

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	refreshAfter = time.Minute     // from one fetch to the next, which bounds the life of a withdrawn key
	retryAfter   = 5 * time.Second // from a failed fetch to the next, and the period of refreshLoop
	maxKeyAge    = 24 * time.Hour  // how long keys stay trusted while every fetch fails
	fetchTimeout = 10 * time.Second
	fetchWait    = 2 * time.Second // how long after its start requests still wait for a fetch

	// Unknown key ids may cause this many fetches at once, and then one in each interval.
	unknownBurst    = 3
	unknownInterval = 2 * time.Second
)

// ProviderStats describes the fetching of an identity provider's keys.
type ProviderStats struct {
	Up      bool // the last fetch gave a key set
	Keys    int  // keys that are trusted now
	Fetches int64
}

// keyCache keeps a provider's newest key set, with at most one fetch running.
//
// It takes the place of keyfunc's own refresher, which blocks the start on its
// first fetch, takes any JSON object for an empty key set, and gives the same
// error for an unknown key as for a provider that is down.
type keyCache struct {
	address string
	client  *http.Client
	now     func() time.Time
	logger  *slog.Logger
	ctx     context.Context // ends at close
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu        sync.Mutex
	keys      *keySet
	fetchedAt time.Time
	last      *fetch // the newest, which may still be running
	failing   bool   // the newest fetch that has ended failed
	fetches   int64
	unknown   *rate.Limiter
}

// fetch is one request to the provider. The cache's mutex guards ended and err.
type fetch struct {
	began   time.Time
	settled <-chan struct{} // closed when it ends, or after fetchWait
	ended   bool
	err     error
}

func startKeyCache(address string, now func() time.Time, logger *slog.Logger) *keyCache {
	c := &keyCache{
		address: address, now: now, logger: logger,
		unknown: rate.NewLimiter(rate.Every(unknownInterval), unknownBurst),
		client: &http.Client{
			// A new connection for each fetch cannot be one that died in an outage, and leaves nothing to close.
			Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
			Timeout:   fetchTimeout,
			// A redirect could lead to plain HTTP, so none is followed.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.mu.Lock()
	defer c.mu.Unlock()
	c.startFetch()
	c.running.Go(c.refreshLoop)
	return c
}

func (c *keyCache) close() {
	c.mu.Lock() // No fetch may start between the cancellation and the wait.
	c.cancel()
	c.mu.Unlock()
	c.running.Wait()
}

// refreshLoop keeps the keys fresh while no tokens arrive.
func (c *keyCache) refreshLoop() {
	tick := time.NewTicker(retryAfter)
	defer tick.Stop()
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-tick.C:
			c.mu.Lock()
			c.refreshIfDue()
			c.mu.Unlock()
		}
	}
}

// setWithKey returns a key set that has the key id kid. It waits for a fetch from the provider only if the
// cached set lacks that id.
func (c *keyCache) setWithKey(ctx context.Context, kid string) (*keySet, error) {
	c.mu.Lock()
	c.refreshIfDue()
	if keys := c.trusted(); keys.has(kid) {
		c.mu.Unlock()
		return keys, nil
	}
	if c.last.ended && c.unknown.AllowN(c.now(), 1) {
		c.startFetch()
	}
	awaited := c.last
	c.mu.Unlock()

	select {
	case <-awaited.settled:
	case <-ctx.Done():
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if keys := c.trusted(); keys.has(kid) {
		return keys, nil
	}
	if !awaited.ended || awaited.err != nil {
		return nil, fault.Unavailable.Wrap(awaited.err, "the token cannot be checked now, because the identity provider's keys could not be fetched")
	}
	return nil, errors.New("the token's kid is not a key of the identity provider")
}

func (c *keyCache) stats() ProviderStats {
	c.mu.Lock()
	defer c.mu.Unlock()
	return ProviderStats{Up: c.keys != nil && !c.failing, Keys: len(c.trusted().ids), Fetches: c.fetches}
}

// trusted returns the keys, or an empty set if they are too old. The caller must hold c.mu.
func (c *keyCache) trusted() *keySet {
	if c.keys == nil || c.now().Sub(c.fetchedAt) >= maxKeyAge {
		return &keySet{}
	}
	return c.keys
}

// refreshIfDue starts a fetch if the last one has ended and is old enough. The caller must hold c.mu.
func (c *keyCache) refreshIfDue() {
	age := c.now().Sub(c.last.began).Abs() // A clock that steps back must not put the next fetch off.
	if c.last.ended && (age >= refreshAfter || (c.failing && age >= retryAfter)) {
		c.startFetch()
	}
}

// startFetch fetches the keys in the background, unless the cache is closed. The caller must hold c.mu.
func (c *keyCache) startFetch() {
	if c.ctx.Err() != nil {
		return
	}
	waiting, settle := context.WithTimeout(c.ctx, fetchWait)
	f := &fetch{began: c.now(), settled: waiting.Done()}
	c.last = f
	c.fetches++
	c.running.Go(func() {
		defer settle()
		keys, err := fetchKeySet(c.ctx, c.client, c.address)
		switch wasFailing := c.finish(f, keys, err); {
		case err != nil && !wasFailing && c.ctx.Err() == nil:
			c.logger.Warn("cannot fetch TRENDLINE_JWKS_URL; known keys still work, and tokens with other keys get 503", "error", err)
		case err == nil && wasFailing:
			c.logger.Info("TRENDLINE_JWKS_URL answers again")
		}
	})
}

func (c *keyCache) finish(f *fetch, keys *keySet, err error) (wasFailing bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f.ended, f.err = true, err
	if err == nil {
		c.keys, c.fetchedAt = keys, f.began
	}
	wasFailing, c.failing = c.failing, err != nil
	return wasFailing
}

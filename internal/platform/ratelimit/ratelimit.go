package ratelimit

import (
	"context"
	"sync"
	"time"

	"github.com/go-redis/redis_rate/v10"
	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"
)

const localSize = 100_000 // callers remembered while Redis is down

// Limiter holds the allowances.
type Limiter struct {
	shared *redis_rate.Limiter
	now    func() time.Time

	mu    sync.Mutex
	local *simplelru.LRU[string, *rate.Limiter]
}

// New returns a limiter whose Redis keys start with prefix.
func New(rdb redis.UniversalClient, prefix string, now func() time.Time) *Limiter {
	local, _ := simplelru.NewLRU[string, *rate.Limiter](localSize, nil) // fails only for a size below 1
	return &Limiter{shared: redis_rate.NewLimiter(prefixed{rdb, prefix}), now: now, local: local}
}

// Allow spends one request of the named caller's allowance. The Redis client's
// own timeouts and breaker bound the wait.
func (l *Limiter) Allow(ctx context.Context, name string, limit redis_rate.Limit) *redis_rate.Result {
	if result, err := l.shared.Allow(ctx, name, limit); err == nil {
		return result
	}
	return l.allowLocally(name, limit)
}

func (l *Limiter) allowLocally(name string, limit redis_rate.Limit) *redis_rate.Result {
	l.mu.Lock()
	defer l.mu.Unlock()
	now, step := l.now(), float64(limit.Period)/float64(limit.Rate)
	bucket, ok := l.local.Get(name)
	if !ok {
		bucket = rate.NewLimiter(rate.Limit(float64(time.Second)/step), limit.Burst)
		l.local.Add(name, bucket)
	}
	result := &redis_rate.Result{Limit: limit}
	if bucket.AllowN(now, 1) {
		result.Allowed = 1
	}
	left := bucket.TokensAt(now)
	result.Remaining = int(left)
	result.RetryAfter = time.Duration((1 - left) * step)
	result.ResetAfter = time.Duration((float64(limit.Burst) - left) * step)
	return result
}

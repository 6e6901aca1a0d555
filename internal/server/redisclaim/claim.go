package redisclaim

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/platform/claim"
	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

const (
	heartbeat = time.Second
	lease     = 10 * time.Second
	// noticePeriod is long enough for every running instance to read the claim, and for one of them to replace its
	// token.
	noticePeriod = 5 * heartbeat / 2
	retryEvery   = 100 * time.Millisecond
	callTimeout  = 2 * time.Second
)

// Claim is one instance's part in its deployment's claim.
type Claim struct {
	rdb              redis.UniversalClient
	tokens           claim.Tokens
	prefix, instance string
	logger           *slog.Logger

	gate      gate
	elsewhere atomic.Bool
	// foundFree is when this instance began to use a prefix that had no claim, or nil.
	foundFree atomic.Pointer[time.Time]

	// Only step and the methods that it calls use these three, so they need no lock.
	verified  string // the last token that was found in this deployment's database
	since     int64  // when this instance began to use the prefix, or 0
	firstSeen state  // the claim as it was when this instance first found another's lease in it

	stop    context.CancelFunc
	running sync.WaitGroup
}

// Start claims a prefix, and keeps the claim until Close. From then on, rdb's commands fail
// whenever the claim is not held. A Redis that is down is no error, but one that another
// deployment is using is.
func Start(ctx context.Context, rdb redis.UniversalClient, db *sqldb.DB, prefix string, logger *slog.Logger) (*Claim, error) {
	c := &Claim{rdb: rdb, tokens: claim.Tokens{DB: db, Resource: "redis"}, prefix: prefix, instance: rand.Text()[:12], logger: logger}
	rdb.AddHook(&c.gate)
	err := c.step(ctx)
	for errors.Is(err, errUnsettled) && pause.For(ctx, retryEvery) {
		err = c.step(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, errElsewhere):
		return nil, c.conflictError()
	case err != nil:
		logger.Warn("the Redis prefix cannot be claimed yet; starting without Redis", "error", err)
	}
	life, stop := context.WithCancel(context.Background())
	c.stop = stop
	c.running.Go(func() { c.run(life) })
	return c, nil
}

func (c *Claim) conflictError() error {
	return fmt.Errorf("a deployment with another database, or with a copy of this one, is using the prefix %q on this Redis: "+
		"give each its own TRENDLINE_REDIS_PREFIX, or stop the other", c.prefix)
}

func (c *Claim) run(life context.Context) {
	for pause.For(life, c.interval()) {
		err := c.step(life)
		switch {
		case errors.Is(err, errElsewhere):
			if !c.elsewhere.Swap(true) {
				c.logger.Error("this instance has stopped using Redis", "error", c.conflictError())
			}
		case c.gate.open.Load() && c.elsewhere.Swap(false):
			c.logger.Info("the Redis prefix is this deployment's again")
		case err != nil:
			c.logger.Debug("the claim on the Redis prefix was not renewed", "error", err)
		}
	}
}

func (c *Claim) interval() time.Duration {
	if c.gate.open.Load() || c.elsewhere.Load() {
		return heartbeat
	}
	return retryEvery
}

// Elsewhere reports whether another deployment holds the prefix.
func (c *Claim) Elsewhere() bool { return c.elsewhere.Load() }

// AwaitRivals waits until any other deployment that uses the prefix has had time to contest the claim. That takes
// time only just after this instance found the prefix free, which may have been because Redis was flushed.
func (c *Claim) AwaitRivals(ctx context.Context) error {
	if at := c.foundFree.Load(); at != nil && !pause.For(ctx, time.Until(at.Add(noticePeriod))) {
		return ctx.Err()
	}
	return nil
}

// Verify returns nil if no other deployment can have written to the data that was read from Redis before the
// call. AwaitRivals must have returned first.
func (c *Claim) Verify(ctx context.Context) error {
	s, err := c.call(ctx, "read")
	if err != nil || s.token == "" {
		return err
	}
	ours, err := c.tokens.Has(ctx, s.token)
	if err == nil && (!ours || s.clearAt != 0) {
		return unclaimedError{}
	}
	return err
}

// Close gives up this instance's lease, so that another deployment need not wait for it to run out.
func (c *Claim) Close(ctx context.Context) {
	c.stop()
	c.running.Wait()
	_, _ = c.call(ctx, "release")
}

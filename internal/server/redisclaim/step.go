package redisclaim

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

var (
	errUnsettled = errors.New("the claim has yet to settle")
	errElsewhere = errors.New("another deployment holds the claim")
)

// keepKeys is the delay to pass to take when the keys must not be cleared at all.
const keepKeys = -time.Millisecond

// step reads the claim, acts on it, and opens or shuts the gate. It leaves the gate as it is
// when Redis or SQL does not answer.
func (c *Claim) step(ctx context.Context) error {
	s, err := c.call(ctx, "read")
	if err != nil {
		return err
	}
	if s.token == "" {
		return c.take(ctx, s, keepKeys)
	}
	if ours, err := c.owns(ctx, s.token); err != nil {
		return err
	} else if ours {
		return c.hold(ctx, s)
	}
	c.gate.open.Store(false)
	switch {
	case s.leasedUntil == 0:
		return c.take(ctx, s, 0)
	case c.since != 0 && c.since <= s.since:
		c.logger.Error("taking the Redis prefix back", "error", c.conflictError())
		return c.take(ctx, s, noticePeriod)
	}
	return c.yield(ctx, s)
}

func (c *Claim) owns(ctx context.Context, token string) (bool, error) {
	if token == c.verified {
		return true, nil
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	ours, err := c.tokens.Has(ctx, token)
	if ours {
		c.verified = token
	}
	return ours, err
}

// issue returns a new token to replace current. A database with a full disk cannot store one, so its newest
// token is returned instead.
func (c *Claim) issue(ctx context.Context, current string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	token, err := c.tokens.Issue(ctx, current)
	if sqldb.DiskFull(err) {
		return c.tokens.Newest(ctx)
	}
	return token, err
}

// take replaces a claim that is absent or another's, and has the keys cleared after a delay.
func (c *Claim) take(ctx context.Context, s state, delay time.Duration) error {
	token, err := c.issue(ctx, s.token)
	if err != nil && s.token == "" && c.verified != "" { // Redis was flushed while SQL is down.
		token, err = c.verified, nil
	}
	if err == nil {
		if s.token == "" && c.since == 0 {
			c.foundFree.Store(new(time.Now()))
		}
		s, err = c.call(ctx, "take", s.token, token, cmp.Or(c.since, s.now), delay.Milliseconds())
	}
	if err != nil {
		return err
	}
	return c.openGate(ctx, s, token)
}

// hold renews this instance's lease on its deployment's claim, and replaces the token when that is due.
func (c *Claim) hold(ctx context.Context, s state) (err error) {
	// A starting instance that finds other leases waits for the token to be replaced once. A copy of the
	// database that was made a moment ago has the current token too, but will not have the next one.
	if c.since == 0 && s.leasedUntil != 0 {
		c.firstSeen = cmp.Or(c.firstSeen, s)
		if s.token == c.firstSeen.token && s.now < c.firstSeen.now+noticePeriod.Milliseconds() {
			return errUnsettled
		}
	}
	token := s.token
	if c.since == 0 || s.now < s.rotatedAt || s.now >= s.rotatedAt+heartbeat.Milliseconds() {
		if next, err := c.issue(ctx, token); err == nil { // Without SQL, the lease is still renewed.
			token = next
		}
	}
	if token == s.token {
		s, err = c.call(ctx, "renew")
	} else {
		s, err = c.call(ctx, "rotate", s.token, token, cmp.Or(c.since, s.now))
	}
	if err != nil {
		return err
	}
	return c.openGate(ctx, s, token)
}

// openGate opens the gate if the claim has the expected token, after any clearing that it asks for.
func (c *Claim) openGate(ctx context.Context, s state, token string) (err error) {
	if s.token != token {
		return errUnsettled
	}
	c.verified, c.since, c.firstSeen = token, cmp.Or(c.since, s.since), state{}
	if s.clearAt != 0 {
		if c.gate.open.Store(false); s.now >= s.clearAt {
			if s, err = c.clear(ctx, s); err != nil {
				return err
			}
		}
	}
	if s.token != token || s.clearAt != 0 {
		return errUnsettled
	}
	c.gate.open.Store(true)
	return nil
}

// yield leaves the prefix to another deployment. If this instance has written to the keys, it marks the claim
// for clearing, so that the other deployment rebuilds them.
func (c *Claim) yield(ctx context.Context, s state) error {
	if c.since != 0 {
		if _, err := c.call(ctx, "taint", noticePeriod.Milliseconds()); err != nil {
			return err
		}
		c.since = 0
		return errElsewhere
	}
	// Until it is renewed, the lease may be that of a killed instance.
	if c.firstSeen == (state{}) {
		c.firstSeen = s
		c.logger.Info("another database's instance has a lease on the Redis prefix; waiting to see if it still runs", "prefix", c.prefix)
	}
	if s.leasedUntil == c.firstSeen.leasedUntil {
		return errUnsettled
	}
	return errElsewhere
}

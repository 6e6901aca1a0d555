package client

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// retry calls try, always with the same key, until it succeeds, fails for good, or has used up RetryTimeout.
func (c *Client) retry(ctx context.Context, try func(idempotencyKey string) error) error {
	key := rand.Text()
	waits := &schedule{
		BackOff: &backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, Multiplier: 2, MaxInterval: 5 * time.Second},
		left:    c.RetryTimeout,
	}
	_, err := backoff.Retry(ctx, func() (any, error) {
		err := try(key)
		if passing, ok := errors.AsType[*temporary](err); ok {
			waits.atLeast = passing.after
			return nil, passing.error
		}
		return nil, backoff.Permanent(err)
	}, backoff.WithBackOff(waits), backoff.WithMaxElapsedTime(0), backoff.WithNotify(c.OnRetry))
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// schedule adds Retry-After and RetryTimeout to a backoff. The library's own options do not fit: its
// RetryAfter restarts the backoff, and its MaxElapsedTime also counts the time of the attempts, so one slow
// attempt would leave no time for another.
type schedule struct {
	backoff.BackOff
	atLeast time.Duration
	left    time.Duration
}

func (s *schedule) NextBackOff() time.Duration {
	wait := max(s.BackOff.NextBackOff(), s.atLeast)
	if s.left -= wait; s.left < 0 {
		return backoff.Stop
	}
	return wait
}

// temporary wraps an error that is worth a retry. after is the least wait that the server has asked for.
type temporary struct {
	error
	after time.Duration
}

func retryAfter(h http.Header) time.Duration {
	if seconds, err := strconv.ParseInt(h.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	// A date is measured on the server's own clock.
	at, errAt := http.ParseTime(h.Get("Retry-After"))
	now, errNow := http.ParseTime(h.Get("Date"))
	if errAt != nil || errNow != nil {
		return 0
	}
	return at.Sub(now)
}

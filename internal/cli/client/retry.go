package client

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/trendline/trendline/internal/platform/pause"
)

// retry calls try, always with the same key, until it succeeds, fails for good, or has used up RetryTimeout.
func (c *Client) retry(ctx context.Context, try func(idempotencyKey string) error) error {
	key, backoff := rand.Text(), 100*time.Millisecond
	for waited := time.Duration(0); ; backoff = min(2*backoff, 5*time.Second) {
		err := try(key)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		var passing *temporary
		if !errors.As(err, &passing) {
			return err
		}
		wait := max(backoff, passing.after)
		if waited += wait; waited > c.RetryTimeout {
			return passing.error
		}
		if c.OnRetry != nil {
			c.OnRetry(passing.error, wait)
		}
		if err := c.sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	if pause.For(ctx, d) {
		return nil
	}
	return ctx.Err()
}

// temporary is a failure that another try may get past.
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

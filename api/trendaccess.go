package api

import (
	"context"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fair"
	"github.com/trendline/trendline/internal/platform/fault"
)

// trendRead wraps a route that shows a category's items. It keeps a private category
// from user tokens, and tells the engine whose request this is.
func trendRead(handle func(*call) error) func(*call) error {
	return func(c *call) error {
		category, err := ingest.ParseCategory(c.query.Get("category"))
		if err != nil {
			return err
		}
		hidden, err := c.hides(category)
		if err != nil {
			return err
		}
		if hidden {
			return fault.Forbidden.New("category: %q is private, and needs a server key", category)
		}
		c.ctx = c.withCaller(c.ctx)
		return handle(c)
	}
}

// withCaller returns a context that names the caller to the engine's fair queue. A server key's name has a
// newline in it, which no user id may have, so it never equals a user's.
func (c *call) withCaller(ctx context.Context) context.Context {
	if c.caller.User != "" {
		return fair.WithCaller(ctx, c.caller.User)
	}
	return fair.WithCaller(ctx, c.caller.KeyID+"\n"+c.query.Get(viewerParam))
}

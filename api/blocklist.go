package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/trendline/trendline/internal/counting/ingest"
)

// blocklist lists a category's blocked items, or just the one that is named.
func (h *handlers) blocklist(c *call) error {
	category, err := ingest.ParseCategory(c.query.Get("category"))
	if err != nil {
		return err
	}
	items, err := h.Engine.Blocked(c.ctx, category)
	if err != nil {
		return err
	}
	if item := c.query.Get("item"); item != "" {
		_, key, err := ingest.ParseItem(category, item)
		if err != nil {
			return err
		}
		items = slices.DeleteFunc(items, func(blocked string) bool { return blocked != key })
	}
	return c.reply(http.StatusOK, map[string]any{"category": category, "items": items})
}

func moderate(change func(ctx context.Context, category, item string) error) func(*call) error {
	return func(c *call) error { return c.noContent(change(c.ctx, c.query.Get("category"), c.query.Get("item"))) }
}

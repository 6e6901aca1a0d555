package api

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/counting/record"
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

// changeBlocklist returns the handler that blocks or unblocks an item. It also drops the cached stories, which may
// show the item.
func changeBlocklist(change func(ctx context.Context, category, item string) error) func(*call) error {
	return func(c *call) error {
		err := change(c.ctx, c.query.Get("category"), c.query.Get("item"))
		c.h.Stories.Invalidate()
		return c.noContent(err)
	}
}

// blocklistRoute is trendRead, except that a moderator may block phrases. Their category is
// private, but they are shown in stories.
func blocklistRoute(handle func(*call) error) func(*call) error {
	return func(c *call) error {
		if strings.EqualFold(c.query.Get("category"), record.Phrase) {
			return handle(c)
		}
		return trendRead(handle)(c)
	}
}

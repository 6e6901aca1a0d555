package api

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/trending"
)

// blocklist lists a category's blocked items, or just the one that is named.
func (h *handlers) blocklist(c *call) error {
	category, err := trending.ParseCategory(c.query.Get("category"))
	if err != nil {
		return err
	}
	items, err := h.Engine.Blocked(c.ctx, category)
	if err != nil {
		return err
	}
	items = append([]string{}, items...)
	if key := c.query.Get("item"); key != "" {
		if category == trending.Hashtag {
			bare, had := strings.CutPrefix(key, "#")
			if !had {
				bare = strings.TrimPrefix(key, "＃")
			}
			key = hashtag.Fold(bare)
		}
		items = slices.DeleteFunc(items, func(blocked string) bool { return blocked != key })
	}
	return c.reply(http.StatusOK, map[string]any{"category": category, "items": items})
}

func moderate(change func(ctx context.Context, category, item string) error) func(*call) error {
	return func(c *call) error { return c.noContent(change(c.ctx, c.query.Get("category"), c.query.Get("item"))) }
}

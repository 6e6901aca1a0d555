package api

import (
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/timeline"
)

func notifications(c *call) error {
	in, err := readPage(c, (*timeline.Service).Notifications, c.param("id"))
	return c.ok(map[string]any{"notifications": in.Notifications, "unread": in.Unread, "next_cursor": orNull(in.NextCursor)}, err)
}

func markRead(c *call) error {
	var upTo wire.ID
	if err := c.decode(map[string]any{"up_to": &upTo}); err != nil {
		return err
	}
	return c.noContent(c.timelines().MarkRead(c.ctx, c.param("id"), string(upTo)))
}

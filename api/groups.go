package api

import (
	"net/http"

	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/timeline"
)

func getGroup(c *call) error { return c.ok(c.timelines().Group(c.ctx, c.param("id"))) }

func putGroup(c *call) error {
	var change timeline.GroupChange
	var owner *wire.ID
	if err := c.decode(map[string]any{"name": &change.Name, "owner": &owner, "private": &change.Private, "metadata": &change.Metadata}); err != nil {
		return err
	}
	change.Owner = (*string)(owner)
	group, created, err := c.timelines().SetGroup(c.ctx, c.param("id"), change)
	if created {
		return c.reply(http.StatusCreated, group)
	}
	return c.ok(group, err)
}

func deleteGroup(c *call) error { return c.noContent(c.timelines().DeleteGroup(c.ctx, c.param("id"))) }

func groupsOf(c *call) error {
	page, err := readPage(c, (*timeline.Service).GroupsOf, c.param("id"))
	return c.ok(map[string]any{"groups": page.Names, "next_cursor": orNull(page.NextCursor)}, err)
}

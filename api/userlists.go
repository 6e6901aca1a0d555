package api

import (
	"context"

	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/timeline"
)

// listRoutes are those of a user's private lists and followed hashtags.
func listRoutes() []route {
	type service = timeline.Service
	paged := []string{"limit", "cursor"}
	return []route{
		{method: get, path: "/v1/users/:id/lists", who: owner, handle: nameList((*service).Lists, "lists"), params: paged},
		{method: put, path: "/v1/users/:id/lists/:name", who: owner, handle: link((*service).CreateList, "name")},
		{method: del, path: "/v1/users/:id/lists/:name", who: owner, handle: link((*service).DeleteList, "name")},
		{method: get, path: "/v1/users/:id/lists/:name/tweets", who: owner, handle: ofList((*service).ListTweets, tweetList), params: []string{"limit", "cursor", "since_id"}},
		{method: get, path: "/v1/users/:id/lists/:name/members", who: owner, handle: ofList((*service).ListMembers, userList), params: paged},
		{method: put, path: "/v1/users/:id/lists/:name/members/:target", who: owner, handle: listMember((*service).AddToList)},
		{method: del, path: "/v1/users/:id/lists/:name/members/:target", who: owner, handle: listMember((*service).RemoveFromList)},

		{method: get, path: "/v1/users/:id/tags", who: owner, handle: nameList((*service).Tags, "tags"), params: paged},
		{method: put, path: "/v1/users/:id/tags/:tag", who: owner, handle: link((*service).FollowTag, "tag")},
		{method: del, path: "/v1/users/:id/tags/:tag", who: owner, handle: link((*service).UnfollowTag, "tag")},
	}
}

// nameList serves a list of names about the path's id, in a field.
func nameList(read list[timeline.Names], field string) func(*call) error {
	return func(c *call) error {
		page, err := readList(c, read, c.param("id"))
		return c.ok(map[string]any{field: page.Names, "next_cursor": orNull(page.NextCursor)}, err)
	}
}

// ofList has serve answer with a page about the user's list that the path names.
func ofList[Page any](read func(*timeline.Service, context.Context, string, string, timeline.Query) (Page, error), serve func(list[Page]) func(*call) error) func(*call) error {
	return func(c *call) error {
		return serve(func(s *timeline.Service, ctx context.Context, user string, q timeline.Query) (Page, error) {
			return read(s, ctx, user, c.param("name"), q)
		})(c)
	}
}

func listMember(change func(*timeline.Service, context.Context, string, string, string) error) func(*call) error {
	return func(c *call) error {
		return c.noContent(change(c.timelines(), c.ctx, c.param("id"), c.param("name"), c.param("target")))
	}
}

func importLists(c *call, b *bulk) error {
	var row timeline.ListRow
	fields := map[string]any{"user_id": (*wire.ID)(&row.UserID), "list": (*wire.ID)(&row.List), "member": (*wire.ID)(&row.MemberID)}
	return storeRows(c, b, &row, fields, c.h.Timelines.ImportLists, func(int, []byte) (timeline.ListRow, error) { return row, required("list", row.List) })
}

// exportedList has member even when that is empty, since the import command refuses a file of lists without it.
type exportedList struct {
	UserID   string `json:"user_id"`
	List     string `json:"list"`
	MemberID string `json:"member"`
}

func exportLists(c *call) error {
	return streamRows(c, c.h.Timelines.ExportLists(c.ctx), func(r timeline.ListRow) any { return exportedList(r) })
}

func importTags(c *call, b *bulk) error {
	var row timeline.TagRow
	return storeRows(c, b, &row, map[string]any{"user_id": (*wire.ID)(&row.UserID), "tag": &row.Tag}, c.h.Timelines.ImportTags,
		func(int, []byte) (timeline.TagRow, error) { return row, required("tag", row.Tag) })
}

type exportedTag struct {
	UserID string `json:"user_id"`
	Tag    string `json:"tag"`
}

func exportTags(c *call) error {
	return streamRows(c, c.h.Timelines.ExportTags(c.ctx), func(r timeline.TagRow) any { return exportedTag(r) })
}

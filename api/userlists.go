package api

import (
	"context"

	"github.com/trendline/trendline/timeline"
)

// listRoutes returns the routes of a user's private lists and followed hashtags.
func listRoutes() []route {
	type service = timeline.Service
	paged := []string{"limit", "cursor"}
	return []route{
		{method: get, path: "/v1/users/:id/lists", who: owner, handle: nameList((*service).Lists, "lists"), params: paged},
		{method: put, path: "/v1/users/:id/lists/:name", who: owner, handle: changePair((*service).CreateList, "name")},
		{method: del, path: "/v1/users/:id/lists/:name", who: owner, handle: changePair((*service).DeleteList, "name")},
		{method: get, path: "/v1/users/:id/lists/:name/tweets", who: owner, handle: ofList((*service).ListTweets, tweetList), params: []string{"limit", "cursor", "since_id"}},
		{method: get, path: "/v1/users/:id/lists/:name/members", who: owner, handle: ofList((*service).ListMembers, userList), params: paged},
		{method: put, path: "/v1/users/:id/lists/:name/members/:target", who: owner, handle: listMember((*service).AddToList)},
		{method: del, path: "/v1/users/:id/lists/:name/members/:target", who: owner, handle: listMember((*service).RemoveFromList)},

		{method: get, path: "/v1/users/:id/tags", who: owner, handle: nameList((*service).Tags, "tags"), params: paged},
		{method: put, path: "/v1/users/:id/tags/:tag", who: owner, handle: changePair((*service).FollowTag, "tag")},
		{method: del, path: "/v1/users/:id/tags/:tag", who: owner, handle: changePair((*service).UnfollowTag, "tag")},
	}
}

// nameList returns a handler that answers with a page of names that belong to the path's user, in the JSON
// member field.
func nameList(read pageReader[timeline.Names], field string) func(*call) error {
	return func(c *call) error {
		page, err := readPage(c, read, c.param("id"))
		return c.ok(map[string]any{field: page.Names, "next_cursor": orNull(page.NextCursor)}, err)
	}
}

// ofList returns a handler for a page of one of a user's lists. It binds read to the list that the path
// names, and passes the result to serve, which is tweetList or userList.
func ofList[Page any](read func(*timeline.Service, context.Context, string, string, timeline.Query) (Page, error), serve func(pageReader[Page]) func(*call) error) func(*call) error {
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

package api

import (
	"cmp"
	"context"
	"net/http"
	"sync"

	"github.com/trendline/trendline/timeline"
)

// maxLimit is the timelines' limit on the size of a page, and on the ids in one lookup of tweets or profiles.
const maxLimit = 200

var pagePool = sync.Pool{New: func() any { return new([]byte) }}

// pageReader is a method of the timelines that returns a page about a user, a tweet or a group.
type pageReader[Page any] func(*timeline.Service, context.Context, string, timeline.Query) (Page, error)

// readPage calls read with the request's paging parameters, as the request's viewer.
func readPage[Page any](c *call, read pageReader[Page], subject string) (page Page, err error) {
	q := timeline.Query{Cursor: c.query.Get("cursor"), SinceID: c.query.Get("since_id"), JSONOnly: true}
	if err := cmp.Or(optional(c, "limit", &q.Limit, upTo(maxLimit)), optional(c, "collapse", &q.Collapse, boolean)); err != nil {
		return page, err
	}
	return read(c.timelines(), c.ctx, subject, q)
}

// tweetList serves a list of tweets about the path's id.
func tweetList(read pageReader[timeline.Page]) func(*call) error {
	return func(c *call) error { return c.page(readPage(c, read, c.param("id"))) }
}

func search(c *call) error { return c.page(readPage(c, (*timeline.Service).Search, c.query.Get("q"))) }

func (c *call) page(page timeline.Page, err error) error {
	if err != nil {
		return err
	}
	buf := pagePool.Get().(*[]byte)
	defer pagePool.Put(buf)
	*buf = append(page.AppendJSON((*buf)[:0]), '\n')
	c.send(http.StatusOK, jsonType, *buf)
	return nil
}

// userList serves a list of user ids about the path's id.
func userList(read pageReader[timeline.Users]) func(*call) error {
	return func(c *call) error {
		page, err := readPage(c, read, c.param("id"))
		return c.ok(map[string]any{"users": page.IDs, "next_cursor": orNull(page.NextCursor)}, err)
	}
}

func related(relation timeline.Relation) func(*call) error {
	return userList(func(s *timeline.Service, ctx context.Context, user string, q timeline.Query) (timeline.Users, error) {
		return s.List(ctx, relation, user, q)
	})
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

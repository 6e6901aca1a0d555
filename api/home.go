package api

import (
	"context"
	"net/http"
	"sync"

	"github.com/trendline/trendline/timeline"
)

const maxLimit = 200

var pagePool = sync.Pool{New: func() any { return new([]byte) }}

func (h *handlers) home(c *call) error { return c.page(h.Timelines.Home, c.param("id")) }

func (h *handlers) userTweets(c *call) error { return c.page(h.Timelines.UserTweets, c.param("id")) }

func (h *handlers) search(c *call) error { return c.page(h.Timelines.Search, c.query.Get("q")) }

func (c *call) page(read func(context.Context, string, timeline.Query) (timeline.Page, error), subject string) error {
	q, err := c.listQuery()
	if err != nil {
		return err
	}
	page, err := read(c.ctx, subject, q)
	if err != nil {
		return err
	}
	buf := pagePool.Get().(*[]byte)
	defer pagePool.Put(buf)
	*buf = append(page.AppendJSON((*buf)[:0]), '\n')
	c.send(http.StatusOK, jsonType, *buf)
	return nil
}

func (c *call) listQuery() (timeline.Query, error) {
	q := timeline.Query{Cursor: c.query.Get("cursor"), SinceID: c.query.Get("since_id")}
	err := optional(c, "limit", &q.Limit, upTo(maxLimit))
	return q, err
}

package api

import (
	"cmp"
	"net/http"
	"time"

	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/trending"
)

var topKParams = []string{"category", "k", "window", "start", "end", "by", "half_life", "exact"}

func (c *call) rankingQuery(size string) (trending.Query, error) {
	q := trending.Query{Category: c.query.Get("category"), By: trending.Ranking(c.query.Get("by"))}
	err := cmp.Or(
		optional(c, size, &q.K, upTo(trending.MaxK)),
		optional(c, "window", &q.Window, wire.ParseDuration),
		optional(c, "half_life", &q.HalfLife, wire.ParseDuration),
		optional(c, "start", &q.Start, wire.ParseTime),
		optional(c, "end", &q.End, wire.ParseTime),
	)
	return q, err
}

func (h *handlers) topK(c *call) error {
	var exact bool
	q, err := c.rankingQuery("k")
	if err = cmp.Or(err, optional(c, "exact", &exact, boolean)); err != nil {
		return err
	}
	top := h.Engine.Top
	if exact {
		if err := c.serversOnly("exact=true"); err != nil {
			return err
		}
		top = h.Exact
		c.ctx = c.Request.Context() // An exact count has a time limit of its own.
		c.writeBy(time.Time{})
		defer c.extend()
	}
	result, err := top(c.ctx, q)
	if err != nil {
		return err
	}
	return c.replyCached(result, func() any { return result })
}

type trendsReply struct {
	Window     string           `json:"window"`
	By         trending.Ranking `json:"by"`
	Start      time.Time        `json:"start"`
	End        time.Time        `json:"end"`
	Trends     []trend          `json:"trends"`
	Stale      bool             `json:"stale,omitempty"`
	Rebuilding bool             `json:"rebuilding,omitempty"`
}

type trend struct {
	Rank     int     `json:"rank"`
	Hashtag  string  `json:"hashtag"`
	Display  string  `json:"display"`
	Score    float64 `json:"score"`
	Count    int64   `json:"count"`
	MaxCount int64   `json:"max_count"`
	Users    int64   `json:"users,omitempty"`
}

func (h *handlers) trends(c *call) error {
	q, err := c.rankingQuery("limit")
	if err != nil {
		return err
	}
	q.By = cmp.Or(q.By, trending.ByDecay)
	r, err := h.Engine.Top(c.ctx, q)
	if err != nil {
		return err
	}
	return c.replyCached(r, func() any {
		trends := make([]trend, len(r.Items))
		for i, item := range r.Items {
			trends[i] = trend{item.Rank, item.Key, item.Item, item.Score, item.ApproxCount, item.MaxCount, item.Users}
		}
		return trendsReply{r.Window, r.By, r.Start, r.End, trends, r.Stale, r.Rebuilding}
	})
}

func (h *handlers) history(c *call) error {
	window := time.Hour
	if err := optional(c, "window", &window, wire.ParseDuration); err != nil {
		return err
	}
	history, err := h.Engine.History(c.ctx, c.query.Get("category"), c.query.Get("item"), window)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, history)
}

func (h *handlers) categories(c *call) error {
	categories, err := h.Engine.Categories(c.ctx)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, map[string]any{"categories": categories})
}

package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/trending"
)

var (
	topKParams    = []string{"category", "k", "window", "start", "end", "by", "half_life", "exact", scopeParam, "viewer"}
	trendsParams  = []string{"limit", "window", "by", "half_life", scopeParam, "viewer"}
	historyParams = []string{"category", "item", "window", scopeParam, "viewer"}
)

// rankingQuery reads the parameters that /v1/topk and /v1/trending share. size names the parameter for the
// length of the list.
func (c *call) rankingQuery(size string) (trending.Query, error) {
	q := trending.Query{Category: c.query.Get("category"), By: trending.Ranking(c.query.Get("by")), Scope: c.scope()}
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
		top = h.exactTop
		c.ctx = c.withCaller(c.Request.Context()) // An exact count has a time limit of its own.
		c.setWriteDeadline(time.Time{})
		defer c.extendWriteDeadline()
	}
	result, err := top(c.ctx, q)
	if err != nil {
		return err
	}
	return c.replyCached(result, func() any { return result })
}

// exactTop answers exact=true. It first checks the category and the scope against the category's settings,
// which the archive does not know.
func (h *handlers) exactTop(ctx context.Context, q trending.Query) (*trending.Result, error) {
	category, err := ingest.ParseCategory(q.Category)
	if err != nil {
		return nil, err
	}
	_, known, err := h.Pipeline.Series(ctx, category, q.Scope)
	if err != nil {
		return nil, err
	}
	result, err := h.Exact(ctx, q)
	if err == nil {
		result.UnknownCategory = !known && len(result.Items) == 0
	}
	return result, err
}

type trendsReply struct {
	Window     string            `json:"window"`
	By         trending.Ranking  `json:"by"`
	Start      time.Time         `json:"start"`
	End        time.Time         `json:"end"`
	Trends     []trend           `json:"trends"`
	Stale      bool              `json:"stale,omitempty"`
	Rebuilding bool              `json:"rebuilding,omitempty"`
	Scope      map[string]string `json:"scope,omitempty"`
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
		return trendsReply{r.Window, r.By, r.Start, r.End, trends, r.Stale, r.Rebuilding, r.Scope}
	})
}

type historyReply struct {
	*trending.History
	Scope map[string]string `json:"scope,omitempty"`
}

func (h *handlers) history(c *call) error {
	window := time.Hour
	if err := optional(c, "window", &window, wire.ParseDuration); err != nil {
		return err
	}
	scope := c.scope()
	history, err := h.Engine.ScopeHistory(c.ctx, c.query.Get("category"), scope, c.query.Get("item"), window)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, historyReply{history, record.ScopeFields(scope)})
}

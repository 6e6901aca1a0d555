package trending

import (
	"context"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fair"
	"github.com/trendline/trendline/internal/platform/wire"
)

// History is one item's counts over time.
type History struct {
	// Step is "1m" for a window of up to two hours, and "1h" for a longer one.
	Step string `json:"step"`
	// Points has one point for every step, oldest first. Rebuilding is as in Result.
	Points     []Point `json:"points"`
	Rebuilding bool    `json:"rebuilding,omitempty"`
	// UnknownCategory says that no such category has had events or been declared.
	UnknownCategory bool `json:"unknown_category,omitempty"`
}

// Point is an item's count in one step, which lies between ApproxCount and MaxCount.
type Point struct {
	Start       time.Time `json:"start"`
	ApproxCount int64     `json:"approx_count"`
	MaxCount    int64     `json:"max_count"`
}

// History returns an item's counts over a window, which by default is an hour.
func (e *Engine) History(ctx context.Context, category, item string, window time.Duration) (*History, error) {
	return e.ScopeHistory(ctx, category, "", item, window)
}

// ScopeHistory is History for one scope of the category. The scope is written as for Query.Scope.
func (e *Engine) ScopeHistory(ctx context.Context, category, scope, item string, window time.Duration) (*History, error) {
	category, key, err := ingest.ParseItem(category, item)
	if err != nil {
		return nil, err
	}
	req, err := e.newRequest(Query{Category: category, Scope: scope, Window: window})
	if err != nil {
		return nil, err
	}
	var history *History
	err = e.queues.cheap.Run(ctx, fair.Caller(ctx), func() (err error) {
		history, err = e.history(ctx, req, key)
		return err
	})
	if err != nil {
		return nil, ingest.Unreachable(err)
	}
	return history, nil
}

func (e *Engine) history(ctx context.Context, req request, key string) (*History, error) {
	series, known, err := e.pipeline.Series(ctx, req.Category, req.Scope)
	if err != nil {
		return nil, err
	}
	step := int64(bucket.Minute)
	if req.span.start < firstMinute(req.minute) {
		step = bucket.Hour
	}
	ids := req.span.cover(series, req.minute, step == bucket.Hour)
	r, err := e.newBucketReader(ctx, series, req.minute, ids)
	if err != nil {
		return nil, err
	}
	ids = r.present(ids)
	buckets, err := r.store().LoadItem(ctx, ids, key)
	if err != nil {
		return nil, err
	}

	h := &History{Step: wire.FormatDuration(time.Duration(step) * time.Minute), UnknownCategory: !known && r.empty()}
	for start := req.span.start; start < req.span.end; start += step {
		h.Points = append(h.Points, Point{Start: bucket.Time(start)})
	}
	for i, b := range buckets {
		if r.checkHolds(ids[i], &b.Head) {
			lower, upper := b.Bounds(key)
			p := &h.Points[(ids[i].Start-req.span.start)/step]
			p.ApproxCount, p.MaxCount = p.ApproxCount+lower, bucket.AddUpper(p.MaxCount, upper)
		}
	}
	for i, p := range h.Points { // A step can have more retractions than events.
		h.Points[i].ApproxCount, h.Points[i].MaxCount = max(p.ApproxCount, 0), max(p.MaxCount, 0)
	}
	h.Rebuilding = r.rebuilding()
	return h, nil
}

package trending

import (
	"context"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/wire"
)

// answer is a cached result, with what is needed to decide whether it may still be served.
type answer struct {
	epoch
	result *Result
	asOf   time.Time
	// sources is a hash of everything that the result was built from, such as the buckets' versions.
	// While the hash is unchanged, the result need not be built again.
	sources uint64
	// merged says that the list was added up from whole copies of the buckets. unionFailed says that a
	// union in Redis was tried first, and failed.
	merged, unionFailed bool
}

// answer builds the answer to a request, unless the last one still holds.
func (e *Engine) answer(ctx context.Context, req request, last *answer) (*answer, error) {
	blocklist, err := e.currentBlocklist(ctx)
	if err != nil {
		return nil, err
	}
	series, known, err := e.pipeline.Series(ctx, req.Category, req.Scope)
	if err != nil {
		return nil, err
	}
	window := req.buckets(series)
	sources := window
	if req.By == ByRising {
		sources = bucket.Readable(series, req.minute)
	}
	r, err := e.newBucketReader(ctx, series, req.minute, sources)
	if err != nil {
		return nil, err
	}
	digest := xxh3.New()
	fmt.Fprint(digest, req.epoch, blocklist.Version, known, r.Rebuilding, r.Stalled)
	for _, id := range sources {
		_, _ = digest.WriteString(r.Heads[id].Version + ",")
	}
	if last != nil && last.sources == digest.Sum64() && !last.result.Rebuilding {
		same := *last
		same.asOf = r.asOf
		return &same, nil
	}

	// A union that was too much work would fail again, so it is retried only once the epoch has
	// changed, which happens each minute.
	l := &lister{bucketReader: r, request: req, window: r.present(window), hidden: blocklist.Items[req.Category],
		unionFailed: last != nil && last.epoch == req.epoch && last.unionFailed}
	result := &Result{Category: req.Category, Scope: record.ScopeFields(req.Scope), By: req.By,
		Start: bucket.Time(req.span.start), End: bucket.Time(req.span.end), UnknownCategory: !known && r.empty()}
	if req.Window != 0 {
		result.Window = wire.FormatDuration(req.Window)
	}
	if err := l.fill(ctx, result); err != nil {
		return nil, err
	}
	result.Rebuilding, result.Stale = r.rebuilding(), r.Stalled
	result.Exact = result.Exact && !result.Rebuilding && !result.Stale
	e.noteAnswer(result, l)
	return &answer{epoch: req.epoch, result: result, asOf: r.asOf, sources: digest.Sum64(), merged: l.copies != nil, unionFailed: l.unionFailed}, nil
}

// noteAnswer updates the engine's Stats.
func (e *Engine) noteAnswer(result *Result, l *lister) {
	var width int64
	for _, item := range result.Items {
		width = max(width, item.MaxCount-item.ApproxCount)
	}
	e.boundWidth.Store(width)
	if l.copies != nil {
		e.merges.Add(1)
	} else if len(l.window) > 0 {
		e.unions.Add(1)
	}
}

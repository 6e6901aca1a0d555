package exact

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/trending"
)

// correctionTimeout bounds the count of one hour. A slower one could never keep up.
const correctionTimeout = time.Hour

// RunCorrections corrects hours until ctx ends. Instances take turns, and count
// one hour at a time. Without DuckDB it returns at once.
func (c *Counter) RunCorrections(ctx context.Context, p *ingest.Pipeline) {
	if Available {
		c.archive.Repeat(ctx, "correct", func(ctx context.Context) error { return c.Correct(ctx, p) })
	}
}

// Correct gives the engine the exact top list of each closed hour whose bucket
// is approximate. An hour that gets events meanwhile is left for the next call.
func (c *Counter) Correct(ctx context.Context, p *ingest.Pipeline) error {
	if !Available {
		return nil
	}
	hours, err := p.Uncorrected(ctx)
	if err != nil {
		return err
	}
	// One hour's damaged file must not keep the others approximate.
	for _, hour := range hours {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if failed := c.correctHour(ctx, p, hour); err == nil && failed != nil && !errors.Is(failed, fault.Conflict) {
			err = fmt.Errorf("correct %s at %s: %w", hour.Category, hour.Start.Format(time.RFC3339), failed)
		}
	}
	return err
}

func (c *Counter) correctHour(ctx context.Context, p *ingest.Pipeline, hour ingest.Hour) error {
	ctx, cancel := context.WithTimeout(ctx, correctionTimeout)
	defer cancel()
	from := hour.Start.Unix() / 60
	j := job{From: from, To: from + 60, Limit: p.Config().Capacity + 1, Spellings: hour.Category == trending.Hashtag, Deficit: true}
	out, counted, err := c.count(ctx, c.runDuckDB, hour.Category, j)
	if err != nil {
		return err
	}
	top, next := cut(out.top, p.Config().Capacity)
	correction := ingest.Correction{Hour: hour, MaxUnlisted: next, Owed: out.deficit, Positions: counted}
	for _, entry := range top {
		correction.Items = append(correction.Items, ingest.ExactCount{Key: entry.Key, Spelling: entry.Spelling, Count: entry.Count})
	}
	if err := p.Correct(ctx, correction); err != nil {
		return err
	}
	c.opts.Logger.Debug("corrected an hour", "category", hour.Category, "hour", hour.Start)
	return nil
}

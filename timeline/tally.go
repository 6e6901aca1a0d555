package timeline

import (
	"context"
	"database/sql"
	"iter"
	"time"

	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/tally"
	"github.com/trendline/trendline/timeline/internal/write"
)

// Excerpt is who wrote a public tweet, when, and what.
type Excerpt struct {
	ID        ID
	UserID    string
	CreatedAt time.Time
	Text      string
}

// Sample returns up to n public tweets of [start, end), oldest first and without retweets. If there are more,
// it takes them evenly. It knows the tweets whose phrases Options.Tally has had, for a little over a week.
// scope is one that Options.Scopes chose for "tweet:phrase", or "" for all tweets. The result is the same for every viewer.
func (s *Service) Sample(ctx context.Context, scope string, start, end time.Time, n int) ([]Excerpt, error) {
	tweets, err := s.tally.Sample(ctx, scope, start, end, max(n, 0))
	excerpts := make([]Excerpt, len(tweets))
	for i, t := range tweets {
		excerpts[i] = Excerpt{ID(t.ID), t.User, snowflake.Time(t.ID), t.Text}
	}
	return excerpts, err
}

func (o *Options) tallyConfig() tally.Config {
	config := tally.Config{Scopes: o.Scopes, Phrases: !o.NoPhrases}
	if hook := o.Tally; hook != nil {
		config.Hook = func(ctx context.Context, tx *sql.Tx, inner iter.Seq[write.Count]) error {
			return hook(ctx, tx, func(yield func(Count) bool) {
				inner(func(c write.Count) bool { return yield(Count(c)) })
			})
		}
	}
	return config
}

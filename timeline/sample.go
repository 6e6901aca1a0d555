package timeline

import (
	"context"
	"time"

	"github.com/trendline/trendline/timeline/internal/snowflake"
)

// Excerpt is the author, time and text of a public tweet, as Sample returns it.
type Excerpt struct {
	ID        ID
	UserID    string
	CreatedAt time.Time
	Text      string
}

// Sample returns up to n public tweets from the time [start, end), oldest first and without retweets. If
// there are more than n, it picks them evenly. It draws only on the tweets whose phrases Options.Tally has
// received, and remembers those for a little over a week. scope is a scope that Options.Scopes chose for
// "tweet:phrase", or "" for all tweets. The result is the same for every viewer.
func (s *Service) Sample(ctx context.Context, scope string, start, end time.Time, n int) ([]Excerpt, error) {
	tweets, err := s.tally.Sample(ctx, scope, start, end, max(n, 0))
	excerpts := make([]Excerpt, len(tweets))
	for i, t := range tweets {
		excerpts[i] = Excerpt{ID(t.ID), t.User, snowflake.Time(t.ID), t.Text}
	}
	return excerpts, err
}

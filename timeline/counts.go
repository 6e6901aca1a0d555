package timeline

import (
	"context"
	"database/sql"
	"iter"
	"time"

	"github.com/trendline/trendline/timeline/internal/tally"
	"github.com/trendline/trendline/timeline/internal/write"
)

// Count is something for the trends to count. Options.Hook gets one for each use of a hashtag and for each
// retweet. Options.Tally gets one for each use of a link or a phrase, and for N likes. A negative N takes
// back an earlier count.
type Count struct {
	// Category is "hashtag" or "retweet", or one of those of Options.Tally.
	Category string
	// Item is the folded tag or phrase, the normalised link, or the id of the tweet that is retweeted or liked.
	Item string
	// Spelling is the tag as it was written, without the #.
	Spelling string
	UserID   string
	Time     time.Time
	N        int64
	// Scopes is what Options.Scopes chose for the tweet.
	Scopes string
}

func (o *Options) writeConfig() write.Config {
	config := write.Config{CelebrityThreshold: int64(o.CelebrityThreshold), MaxFollows: int64(o.MaxFollows), Now: o.Now, Scopes: o.Scopes}
	if hook := o.Hook; hook != nil {
		config.Hook = func(ctx context.Context, tx *sql.Tx, inner []write.Count) error {
			counts := make([]Count, len(inner))
			for i, c := range inner {
				counts[i] = Count(c)
			}
			return hook(ctx, tx, counts)
		}
	}
	return config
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

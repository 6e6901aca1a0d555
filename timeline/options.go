package timeline

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"log/slog"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Options are the settings of a Service. A zero value means the default.
type Options struct {
	// Prefix starts every Redis key. The default is "tl".
	Prefix string
	// CelebrityThreshold is the number of followers from which an author's tweets are not pushed into
	// each follower's cached timeline, but are merged in when a page is read. The default is 100,000.
	CelebrityThreshold int
	// Length is how many entries are cached for a reader. The default is 800.
	Length int
	// MaxTweetLength is in grapheme clusters. The default is 280.
	MaxTweetLength int
	// MaxFollows bounds a user's follows, and likewise mutes, blocks and requests. The
	// default is 10,000.
	MaxFollows int
	// FanoutRate bounds the deliveries a second of all workers together. The default
	// is 500,000.
	FanoutRate int
	// NoWorker leaves fan-out, the search index, notifications and Tally to other instances. The service
	// still catches up on the last three itself when a search, an erasure or the sweep of the change log
	// needs that.
	NoWorker bool
	// Hook receives the hashtags and retweets that a transaction adds or takes
	// back, of public tweets only. It runs inside that transaction, and its error undoes it. Several
	// transactions may run at once, and one that is undone may be run again. On
	// PostgreSQL the transaction's planner is set to use indexes and nested loops.
	Hook func(context.Context, *sql.Tx, []Count) error
	// Now is the clock. By default tweets are stamped by the database's, so that one
	// instance whose clock is wrong does no harm.
	Now func() time.Time
	// Logger gets the progress of a migration, and the failures of background work.
	// The default is slog.Default().
	Logger *slog.Logger
	// Scopes chooses the scopes that new tweets count in. It runs inside their transaction, before Hook. For
	// the category "hashtag" it gets the metadata of each tweet that has hashtags, and for "retweet" the
	// metadata of each retweet's original. It is asked in the same way for the categories of Tally. It
	// returns one text for each tweet, in which spaces separate the scopes, or nil if no tweet has any. The
	// text is stored, and is in every Count of that tweet, so a retraction takes back exactly what the tweet
	// gave.
	Scopes func(ctx context.Context, tx *sql.Tx, category string, metadata []string) ([]string, error)
	// Tally receives the links, phrases and likes of public tweets, as the categories "tweet:link",
	// "tweet:phrase" and "tweet:like". It gets each count once, in batches, within about a second of the
	// commit. It runs inside the transaction that records its position in the change log, and after an error
	// it gets the same counts again. The services of one database share that position, so all that have a
	// Tally must have the same one. Once any service has had a Tally, the change log keeps each change until
	// a Tally has read it.
	Tally func(context.Context, *sql.Tx, iter.Seq[Count]) error
	// NoPhrases leaves phrases out of Tally.
	NoPhrases bool
	// ReplicaURLs are PostgreSQL standbys of the database, each by its own address. Rebuilds, deep pages
	// and searches go to one that has replayed far enough, and otherwise to the primary.
	ReplicaURLs []string
	// StaleHomes makes Home answer from the caches while SQL is down, with a Page marked Stale. Such
	// a page may lack tweets, and may show what another instance has since deleted or hidden.
	StaleHomes bool
	// ForYou weighs the reasons of ForYou and Suggestions. With nil, all have their defaults.
	ForYou *ForYouWeights
	// MaxConnections bounds the connections to PostgreSQL. The default is 15, and the least is 3.
	MaxConnections int

	// tailLength is how many changes are kept in memory, and patience is how long a
	// frozen instance may block others. Only tests set them.
	tailLength int
	patience   time.Duration
}

func (o *Options) complete() error {
	if min(o.CelebrityThreshold, o.Length, o.MaxTweetLength, o.MaxFollows, o.FanoutRate) < 0 {
		return fault.Invalid.New("timeline options must not be negative")
	}
	if err := o.ForYou.check(); err != nil {
		return err
	}
	if strings.ContainsAny(o.Prefix, "{}") {
		return fault.Invalid.New("the Redis prefix must not hold { or }")
	}
	if o.MaxConnections = cmp.Or(o.MaxConnections, store.DefaultConns); o.MaxConnections < store.MinConns {
		return fault.Invalid.New("MaxConnections must be at least %d", store.MinConns)
	}
	o.Prefix = cmp.Or(o.Prefix, "tl")
	o.CelebrityThreshold = cmp.Or(o.CelebrityThreshold, 100_000)
	o.Length = cmp.Or(o.Length, 800)
	o.MaxTweetLength = cmp.Or(o.MaxTweetLength, 280)
	o.MaxFollows = cmp.Or(o.MaxFollows, 10_000)
	o.FanoutRate = cmp.Or(o.FanoutRate, 500_000)
	o.tailLength = cmp.Or(o.tailLength, 1<<17)
	o.Logger = cmp.Or(o.Logger, slog.Default())
	o.patience = cmp.Or(o.patience, 10*time.Second)
	return nil
}

// now returns this instance's time. It is for everything but stamping a tweet, which goes by the database's
// clock.
func (o *Options) now() time.Time {
	if o.Now != nil {
		return o.Now()
	}
	return time.Now()
}

package tally

import (
	"context"
	"database/sql"
	"iter"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/phrase"
	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

const (
	consumerName = "tally"
	// These bound the tweets of one batch. The bound is lower on SQLite, where every write waits for the
	// batch.
	batchTweets          = 1024
	batchTweetsOneWriter = 256
	// changesPerTweet allows for the changes that are passed over, and for likes that share a tweet.
	changesPerTweet = 4
	// likesPerTweet bounds the earlier likes that a batch may have to take back, unless one change has more.
	likesPerTweet = 16
)

// Config has the fields of timeline.Options that bear on the tally.
type Config struct {
	Hook    func(context.Context, *sql.Tx, iter.Seq[write.Count]) error
	Scopes  write.ScopesFunc
	Phrases bool
}

// Tally keeps the counts in step with the change log. Without a hook it counts nothing, and leaves
// the log to the services that have one.
type Tally struct {
	db       *store.DB
	log      *changelog.Log
	config   Config
	consumer *changelog.Consumer
	limit    int
	// start is where the consumer starts if it is new, and registered says that it has a position.
	start      int64
	registered atomic.Bool
}

// New returns the tally of a database.
func New(db *store.DB, log *changelog.Log, config Config) *Tally {
	t := &Tally{db: db, log: log, config: config, limit: batchTweets}
	if db.OneWriter() {
		t.limit = batchTweetsOneWriter
	}
	t.consumer = log.NewConsumer(consumerName, changesPerTweet*t.limit, t.prepare)
	return t
}

// StartAt says where to begin in a database that has never been tallied. It must come before Run and CatchUp.
func (t *Tally) StartAt(head store.Head) { t.start = head.Seq }

// register gives the consumer a position. A migration cannot, because the log keeps whatever
// a consumer has yet to read, and a program without a hook would never read it.
func (t *Tally) register(ctx context.Context) error {
	if t.registered.Load() {
		return nil
	}
	err := t.db.AddConsumer(ctx, consumerName, t.start)
	t.registered.Store(err == nil)
	return err
}

// Run keeps the tally caught up until life ends, as changelog.Consumer.Run does. Without a hook it returns at
// once.
func (t *Tally) Run(life context.Context, work bool, interval time.Duration, failed func(error)) {
	if t.config.Hook == nil {
		return
	}
	for t.register(life) != nil && pause.For(life, interval) { // The database is down or full, which others report.
	}
	t.consumer.Run(life, work, interval, failed)
}

// CatchUp returns once the tally has counted every change up to head. Without a hook it does nothing.
func (t *Tally) CatchUp(ctx context.Context, head store.Head) error {
	if t.config.Hook == nil {
		return nil
	}
	if err := t.register(ctx); err != nil {
		return err
	}
	return t.consumer.CatchUp(ctx, head)
}

// Pending returns how many changes the tally had left to count when this instance last looked.
func (t *Tally) Pending() int64 {
	if t.config.Hook == nil {
		return 0
	}
	return t.consumer.Pending()
}

func (t *Tally) prepare(ctx context.Context, changes []changelog.Entry) (n int, write func(*store.Tx) error, err error) {
	b, n := t.gather(changes, nil)
	likes, err := t.db.MarkCounts(ctx, b.revisited())
	if err != nil {
		return 0, nil, err
	}
	if len(likes) > 0 {
		b, n = t.gather(changes[:n], likes)
	}
	return n, func(tx *store.Tx) error { return b.apply(ctx, tx) }, nil
}

// gather returns a batch of the first n changes. It stops early where those concern tweets with many likes.
func (t *Tally) gather(changes []changelog.Entry, counts []store.MarkCounts) (b *batch, n int) {
	likes := map[int64]int64{}
	for _, c := range counts {
		likes[c.Tweet] = c.Likes
	}
	b = newBatch(&t.config)
	for room := int64(likesPerTweet * t.limit); n < len(changes) && b.size() < t.limit && room > 0; n++ {
		for _, id := range revisitedBy(&changes[n]) {
			room -= likes[id]
		}
		b.note(&changes[n])
	}
	return b, n
}

// Sweep deletes the texts that have outlived their phrases. Their counts expire by themselves.
func (t *Tally) Sweep(ctx context.Context, now time.Time) error {
	for {
		old, err := t.db.OldestPhraseTallies(ctx, snowflake.FirstAt(now.Add(-phrase.Life)), t.limit)
		if err != nil || len(old) == 0 {
			return err
		}
		if err := t.db.Write(ctx, func(tx *store.Tx) error { return tx.ReplaceTallies(ctx, old, nil) }); err != nil {
			return err
		}
	}
}

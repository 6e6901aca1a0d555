package feed

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/trendline/trendline/timeline/internal/batch"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/search"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// sharedTimeout bounds a query that concurrent reads share.
const sharedTimeout = 30 * time.Second

// Parts are what feeds are read from.
type Parts struct {
	DB       *store.DB
	Log      *changelog.Log
	Cache    *homecache.Cache
	Tweets   *tweetcache.Tweets
	Authors  *tweetcache.Authors
	Accounts *tweetcache.Accounts
	Index    *search.Index
	// Length is how many entries are cached for a reader.
	Length int
	// StaleHomes allows a home page from the caches alone while SQL is down.
	StaleHomes bool
}

// Feeds serves pages. It is safe for concurrent use.
type Feeds struct {
	Parts
	// Tags finds the tweets of followed hashtags.
	Tags *search.Tags
	// Hits counts home pages that needed no timeline query in SQL, and Misses those that did.
	Hits, Misses atomic.Int64
	// Rebuilds counts the timelines that were built from SQL.
	Rebuilds atomic.Int64

	reads        *batch.Batcher[*homecache.Page]
	probes       *batch.Batcher[*relationProbe]
	completions  *batch.Batcher[*completion]
	builds       singleflight.Group
	buildSlots   chan struct{}
	laggingLimit *rate.Limiter
}

// New returns feeds, which serve nothing until they run.
func New(parts Parts) *Feeds {
	f := &Feeds{Parts: parts, buildSlots: make(chan struct{}, rebuildsAtOnce), laggingLimit: rate.NewLimiter(laggingRebuilds, laggingRebuilds)}
	f.reads = batch.New(func(ctx context.Context, pages []*homecache.Page) error {
		// Redis is read first, so that the log is no older than anything in it.
		f.Cache.Read(ctx, pages)
		_, err := f.Log.Refresh(ctx)
		return err
	})
	f.probes, f.completions = batch.New(f.probeRelations), batch.New(f.complete)
	f.Tags = search.NewTags(parts.Index)
	return f
}

// Run makes the round trips that concurrent reads share, until life ends.
func (f *Feeds) Run(life context.Context) {
	var loops sync.WaitGroup
	for _, run := range []func(context.Context){f.reads.Run, f.probes.Run, f.completions.Run, f.Tweets.Run, f.Accounts.Run} {
		loops.Go(func() { run(life) })
	}
	loops.Wait()
}

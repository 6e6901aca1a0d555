package engagement

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/rank"
	"github.com/trendline/trendline/timeline/internal/store"
)

// window is the age of the oldest tweet that is recommended.
const window = 7 * 24 * time.Hour

const (
	// A graph is made again after refreshAge even if nothing has changed, since its scores decay.
	// No reader is given one older than maxAge.
	refreshAge = 30 * time.Second
	maxAge     = time.Minute
	// A token bucket paces the updates. An update costs one token for every tokenEdges edges of its graph,
	// and each row read from SQL counts as rowEdges edges. Updates therefore take a few percent of a core at
	// most, and one is allowed at least every 25 s.
	tokenEdges      = 10_000
	rowEdges        = 10
	tokensPerSecond = 4
	maxTokens       = 100
)

// Index is an instance's copy of the recent likes and retweets. It is safe for concurrent use.
type Index struct {
	now     func() time.Time
	tracker *tracker
	current atomic.Pointer[snapshot]
	budget  *rate.Limiter
	// updating is held for an update, and guards tweets.
	updating chan struct{}
	tweets   *tweets
}

type snapshot struct {
	graph *rank.Graph
	at    time.Time
	// changes is the tracker's count when the update began. whole says that the update left no changed tweet
	// unread.
	changes int64
	whole   bool
}

// New returns an empty index that observes log.
func New(db *store.DB, log *changelog.Log, now func() time.Time) *Index {
	x := &Index{now: now, tracker: newTracker(), budget: rate.NewLimiter(tokensPerSecond, maxTokens), updating: make(chan struct{}, 1), tweets: newTweets(db, maxBytes)}
	log.Observe(x.tracker)
	return x
}

func (x *Index) age(s *snapshot) time.Duration { return x.now().Sub(s.at).Abs() }

// Graph returns the current graph. If the graph is behind the log, the caller waits for an update only when
// the update is cheap, or when the graph is missing or too old. Otherwise Run makes the update in the
// background.
func (x *Index) Graph(ctx context.Context) (*rank.Graph, error) {
	if s := x.current.Load(); s != nil {
		age := x.age(s)
		if s.changes == x.tracker.changes.Load() && age < refreshAge {
			return s.graph, nil
		}
		if cheap := s.graph.Size() < tokenEdges && x.budget.Tokens() >= 1; !cheap && age < maxAge {
			x.tracker.wake()
			return s.graph, nil
		}
	}
	s, err := x.update(ctx, false)
	if err != nil {
		return nil, err
	}
	return s.graph, nil
}

// CatchUp returns once the graph holds every change in the log's tail. It does nothing if no graph was ever asked for.
func (x *Index) CatchUp(ctx context.Context) (err error) {
	for s := x.current.Load(); s != nil; {
		if s, err = x.update(ctx, true); err != nil || s.whole {
			break
		}
	}
	return err
}

// Run makes the updates that no reader waits for, until life ends.
func (x *Index) Run(life context.Context, failed func(error)) {
	for {
		select {
		case <-life.Done():
			return
		case <-x.tracker.wanted:
		}
		if x.budget.Wait(life) != nil {
			return
		}
		if _, err := x.update(life, true); err != nil && life.Err() == nil {
			failed(err)
		}
	}
}

// update returns a snapshot whose loading began after every change seen so far. One update reads a bounded
// amount. If more is true and the current snapshot left tweets unread, update goes on with those.
func (x *Index) update(ctx context.Context, more bool) (*snapshot, error) {
	wanted := x.tracker.changes.Load()
	select {
	case x.updating <- struct{}{}:
		defer func() { <-x.updating }()
	case <-ctx.Done():
		return nil, store.Unavailable(ctx.Err())
	}
	if s := x.current.Load(); s != nil && s.changes >= wanted && x.age(s) < refreshAge && (s.whole || !more) {
		return s, nil
	}
	changed, changes := x.tracker.take()
	s := &snapshot{at: x.now(), changes: changes}
	rows, err := x.tweets.refresh(ctx, changed, s.at)
	if err != nil {
		return nil, err
	}
	s.graph, s.whole = rank.NewGraph(x.tweets.all(), s.at.UnixMilli()), len(x.tweets.unread) == 0
	x.current.Store(s)
	x.budget.ReserveN(time.Now(), min(1+(s.graph.Size()+rowEdges*rows)/tokenEdges, maxTokens))
	if !s.whole {
		x.tracker.wake()
	}
	return s, nil
}

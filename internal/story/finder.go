package story

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fair"
	"github.com/trendline/trendline/timeline"
	"github.com/trendline/trendline/trending"
)

// MaxStories is the length of the longest list.
const MaxStories = 50

const (
	// An answer is served for costRatio times as long as it took to make, but for at least minAge and
	// at most maxAge. So one query takes at most about a tenth of a core, however many callers ask it.
	costRatio       = 10
	minAge, maxAge  = time.Second, 15 * time.Second
	answersKept     = 2048
	buildsAtOnce    = 2
	buildsOfACaller = 1
)

// Query asks for stories. Window and Scope are as in trending.Query.
type Query struct {
	Window time.Duration
	Scope  string
	// Public leaves out the hashtags or links if their category is private.
	Public bool
}

// Result is a list of stories. It is shared between callers, and must not be changed.
type Result struct {
	// These are as in trending.Result.
	Window            string
	Start, End        time.Time
	Scope             map[string]string
	Stale, Rebuilding bool

	Stories []Story
}

// Finder finds stories, and shares each answer for a moment. It is safe for concurrent use.
type Finder struct {
	engine    *trending.Engine
	pipeline  *ingest.Pipeline
	timelines *timeline.Service

	builds     *fair.Queue
	views      *lru.Cache[Query, *view]
	generation atomic.Int64
}

// view holds the latest answer to one query.
type view struct {
	latest   atomic.Pointer[answer]
	building sync.Mutex
}

// answer is a cached result, with what is needed to decide whether it may still be served.
type answer struct {
	*Result
	epoch
	blocklist *record.Blocklist
	// The answer is served without any check until checkAt. After that it is served until expiry, as
	// long as the blocklist has not changed.
	checkAt, expiry time.Time
}

// epoch changes when the window moves on, and with each call of Invalidate. An answer serves only a
// query of the same epoch, however recently it was built.
type epoch struct {
	end        time.Time // of the window
	generation int64
}

// NewFinder returns a finder over the trends and the tweets of one instance.
func NewFinder(engine *trending.Engine, pipeline *ingest.Pipeline, timelines *timeline.Service) *Finder {
	views, _ := lru.New[Query, *view](answersKept) // Fails only for a size of 0.
	return &Finder{engine: engine, pipeline: pipeline, timelines: timelines, builds: fair.NewQueue(buildsAtOnce, buildsOfACaller), views: views}
}

// Invalidate makes the next query find its stories afresh.
func (f *Finder) Invalidate() { f.generation.Add(1) }

// Find returns the stories of a window.
func (f *Finder) Find(ctx context.Context, q Query) (*Result, error) {
	resolved, err := trending.Query{Category: record.Phrase, Window: q.Window, Scope: q.Scope}.Resolve(f.pipeline.Config().Now())
	if err != nil {
		return nil, err
	}
	q.Window, q.Scope = resolved.Window, resolved.Scope
	v, now := f.view(q), epoch{resolved.End, f.generation.Load()}
	if last := v.latest.Load(); last != nil && last.epoch == now && time.Now().Before(last.checkAt) {
		return last.Result, nil
	}
	var result *Result
	err = f.builds.Run(ctx, fair.Caller(ctx), func() (err error) {
		v.building.Lock()
		defer v.building.Unlock()
		next, err := f.renew(ctx, q, now, v.latest.Load())
		if err == nil {
			result = next.Result
			v.latest.Store(next)
		}
		return err
	})
	return result, ingest.Unreachable(err)
}

func (f *Finder) view(q Query) *view {
	v, found := f.views.Get(q)
	if !found {
		v = &view{}
		if other, found, _ := f.views.PeekOrAdd(q, v); found {
			return other
		}
	}
	return v
}

// renew returns the last answer if it still holds, and otherwise a new one. last may be nil.
func (f *Finder) renew(ctx context.Context, q Query, now epoch, last *answer) (*answer, error) {
	began := time.Now()
	var known *record.Blocklist
	if last != nil && last.epoch == now {
		if known = last.blocklist; began.Before(last.checkAt) { // Another caller's turn came first.
			return last, nil
		}
	}
	blocklist, err := f.pipeline.Registry.Blocklist(ctx, known)
	if err != nil {
		return nil, err
	}
	if known != nil && blocklist.Version == known.Version && began.Before(last.expiry) {
		return &answer{last.Result, now, blocklist, began.Add(minAge), last.expiry}, nil
	}
	result, err := f.build(ctx, q, blocklist)
	built := time.Now()
	return &answer{result, now, blocklist, built.Add(minAge), built.Add(min(costRatio*built.Sub(began), maxAge))}, err
}

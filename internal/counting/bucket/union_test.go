package bucket_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/sketch"
	"github.com/trendline/trendline/internal/testserver"
)

var noon = time.Date(2026, 3, 16, 12, 0, 0, 0, time.UTC)

// fixture is a store, with a writer that counts into it as a consumer does.
type fixture struct {
	*testing.T
	*bucket.Store
	rdb   redis.UniversalClient
	marks map[bucket.ID]int64
}

func newFixture(t *testing.T, capacity int) *fixture {
	rdb := testserver.StartRedis(t).Client()
	config := bucket.Config{Prefix: "tl", Capacity: capacity, ScopeCapacity: capacity, Now: func() time.Time { return noon }}
	return &fixture{t, bucket.NewStore(rdb, config), rdb, map[bucket.ID]int64{}}
}

func minutes(series string, n int) (ids []bucket.ID) {
	for i := range int64(n) {
		ids = append(ids, bucket.ID{Series: series, Start: bucket.MinuteOf(noon) - i, Span: bucket.Minute})
	}
	return ids
}

// flush sends a bucket what fill adds to a new summary.
func (f *fixture) flush(id bucket.ID, fill func(add func(item string, n int64, users ...uint64))) {
	f.Helper()
	summary := sketch.New(f.CapacityOf(id), sketch.NewPool(0, 1024, 4))
	fill(func(item string, n int64, users ...uint64) {
		if e := summary.Add(sketch.Hash([]byte(item)), []byte(item), n); e != nil {
			summary.Describe(e, n, nil, users)
		}
	})
	f.marks[id]++
	testserver.Must(f, f.Add(f.Context(), []bucket.Flush{{ID: id, Delta: summary.Delta(), From: f.marks[id] - 1, To: f.marks[id], Run: "run"}}))
}

// checkUnion holds the list that Redis makes to the one that whole buckets give.
func (f *fixture) checkUnion(ids []bucket.ID, weights []float64, k int, hidden map[string]bool) {
	f.Helper()
	buckets, err := f.Load(f.Context(), ids...)
	testserver.Must(f, err)
	want := bucket.Merge(buckets, weights, k, hidden)
	got, _, err := f.Union(f.Context(), ids, weights, k, hidden)
	testserver.Must(f, err)
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Fatalf("k=%d, %d hidden, weights %v: -merge +union:\n%s", k, len(hidden), weights, diff)
	}
	if left := f.rdb.Keys(f.Context(), "*scratch*").Val(); len(left) > 0 {
		f.Fatalf("the union left %v behind", left)
	}
}

func TestUnionEqualsMerge(t *testing.T) {
	t.Parallel()
	streams := map[string]func(*rand.Rand) func() uint64{
		"zipf":  func(r *rand.Rand) func() uint64 { return rand.NewZipf(r, 1.1, 1, 100_000).Uint64 },
		"steep": func(r *rand.Rand) func() uint64 { return rand.NewZipf(r, 1.6, 1, 1000).Uint64 },
		"flat":  func(r *rand.Rand) func() uint64 { return func() uint64 { return r.Uint64N(150) } },
	}
	for name, stream := range streams {
		for _, capacity := range []int{4, 64, 1000} {
			for _, retractions := range []bool{false, true} {
				t.Run(fmt.Sprint(name, "/", capacity, "/", retractions), func(t *testing.T) {
					t.Parallel()
					f, r := newFixture(t, capacity), rand.New(rand.NewPCG(uint64(capacity), uint64(len(name))))
					ids, item := minutes("video", 12), stream(r)
					for round := range 36 {
						f.flush(ids[r.IntN(len(ids))], func(add func(string, int64, ...uint64)) {
							add(fmt.Sprint("burst", round), r.Int64N(40)+1)
							for range r.IntN(400) {
								if add(fmt.Sprint("i", item()), 1); retractions && r.IntN(12) == 0 {
									add(fmt.Sprint("i", item()), -r.Int64N(3)-1)
								}
							}
						})
						window := ids[:1+r.IntN(len(ids))]
						weights, hidden := make([]float64, len(window)), map[string]bool{}
						for i := range weights {
							weights[i] = 1 / float64(i+1)
						}
						for range r.IntN(4) {
							hidden[fmt.Sprint("i", r.IntN(8))] = true
						}
						k := []int{1, 3, 10, 100}[r.IntN(4)]
						f.checkUnion(window, nil, k, hidden)
						f.checkUnion(window, weights, k, hidden)
					}
				})
			}
		}
	}
}

func TestLongUnionIsSplitOverCalls(t *testing.T) {
	t.Parallel()
	f, ids := newFixture(t, 1024), minutes("video", 60)
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 1, 1_000_000)
	for _, id := range ids {
		f.flush(id, func(add func(string, int64, ...uint64)) {
			for range 5000 {
				add(fmt.Sprint("i", zipf.Uint64()), 1)
			}
		})
	}
	hidden := map[string]bool{"i0": true, "i7": true}
	for i := range 600 { // Too many to send to the script.
		hidden[fmt.Sprint("blocked", i)] = true
	}
	f.checkUnion(ids, nil, 10, hidden)

	testserver.Must(t, f.rdb.ConfigResetStat(t.Context()).Err())
	f.checkUnion(ids, nil, 200, nil)
	if stats := f.rdb.Info(t.Context(), "commandstats").Val(); strings.Contains(stats, "cmdstat_evalsha:calls=1,") {
		t.Fatalf("a list of 200 from 60 buckets took one script:\n%s", stats)
	}
}

// The item "steady" is in one head only, below so many other candidates that the script
// takes deeper heads, which are then the whole buckets.
func TestAnItemFromTheTailsLeadsOnceTheHeadsAreWhole(t *testing.T) {
	t.Parallel()
	f, ids := newFixture(t, 1024), minutes("video", 60)
	for i, id := range ids {
		f.flush(id, func(add func(string, int64, ...uint64)) {
			for j := range 30 {
				add(fmt.Sprint("passing", i, "-", j), 10)
			}
			if i < 11 {
				add(fmt.Sprint("burst", i), 601)
			}
			if add("steady", 9); i == 0 {
				add("steady", 200)
			}
		})
	}
	f.checkUnion(ids, nil, 10, nil)
}

func TestUnionEqualsMergeOnSmallBuckets(t *testing.T) {
	testserver.Long(t)
	t.Parallel()
	f, r := newFixture(t, 48), rand.New(rand.NewPCG(2, 2))
	for round := range 200 {
		ids := minutes(fmt.Sprint("c", round), 1+r.IntN(16))
		items, most, retractions := 10+r.IntN(120), 1+r.Int64N(12), r.IntN(3) == 0
		for _, id := range ids {
			f.flush(id, func(add func(string, int64, ...uint64)) {
				for range 5 + r.IntN(50) {
					add(fmt.Sprint("i", r.IntN(items)), 1+r.Int64N(most))
				}
				for range r.IntN(4) {
					if add(fmt.Sprint("i", r.IntN(items)), 1+r.Int64N(20*most)); retractions {
						add(fmt.Sprint("i", r.IntN(items)), -1-r.Int64N(20*most))
					}
				}
			})
		}
		weights := make([]float64, len(ids))
		for i := range weights {
			weights[i] = 1 / float64(i+1)
		}
		for _, k := range []int{1, 2, 5} {
			f.checkUnion(ids, nil, k, nil)
			f.checkUnion(ids, weights, k, nil)
		}
	}
}

// afterScripts calls itself after each script that the client runs outside a pipeline.
type afterScripts func()

func (afterScripts) DialHook(next redis.DialHook) redis.DialHook { return next }

func (afterScripts) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (after afterScripts) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		if err == nil && strings.HasPrefix(cmd.Name(), "eval") {
			after()
		}
		return err
	}
}

func TestAHiddenItemThatSurgesDuringAUnionStaysHidden(t *testing.T) {
	t.Parallel()
	f, ids, hidden := newFixture(t, 64), minutes("video", 1), map[string]bool{}
	for i := range 600 { // Too many to send to the script.
		hidden[fmt.Sprint("blocked", i)] = true
	}
	f.flush(ids[0], func(add func(string, int64, ...uint64)) { add("shown", 5) })
	f.rdb.AddHook(afterScripts(sync.OnceFunc(func() {
		f.flush(ids[0], func(add func(string, int64, ...uint64)) { add("blocked7", 100) })
	})))
	got, _, err := f.Union(t.Context(), ids, nil, 10, hidden)
	if err != nil || len(got.Totals) != 1 || got.Totals[0].Item != "shown" {
		t.Fatalf("got %+v, %v", got, err)
	}
}

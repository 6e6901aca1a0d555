package timeline

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	// fanoutInterval lets changes gather, so that a busy timeline is written once
	// for many tweets. Readers do not wait for it.
	fanoutInterval = 200 * time.Millisecond
	// surveyInterval is how often Redis is checked when nothing is happening.
	surveyInterval = time.Second
	leaseLifetime  = 10 * time.Second
)

// fanout moves changes from the log into the cached timelines.
//
// It keeps no state of its own: each shard's mark, in Redis, says what that shard
// lacks. A crash, a lost reply, a failover and a restored snapshot all just leave
// a mark behind the log.
type fanout struct {
	*Service
	name    string
	pace    *rate.Limiter
	running chan struct{} // held for a pass
	// mark is the lowest mark at the last survey.
	mark atomic.Int64
	// leased is when the lease was last taken, or nil if it is not held.
	leased atomic.Pointer[time.Time]
}

func newFanout(s *Service) *fanout {
	f := &fanout{Service: s, name: randomName(), running: make(chan struct{}, 1),
		pace: rate.NewLimiter(rate.Limit(s.opts.FanoutRate), batchEdits)}
	f.mark.Store(math.MaxInt64)
	return f
}

// Sync returns once the cached timelines hold every change made before the call.
// It does the work itself, even with NoWorker. Reads are right without it: it is
// for tests and measurements.
func (s *Service) Sync(ctx context.Context) error {
	head, err := s.feed.refresh(ctx)
	for done := false; err == nil && !done; {
		err = s.fanout.pass(ctx, true)
		now := s.mirror.position()
		done = s.fanout.mark.Load() >= min(head.Seq, now.Seq)
	}
	return fault.Unavailable.Cover(err, "Redis did not answer")
}

func (f *fanout) run(life context.Context) {
	tick := time.NewTicker(fanoutInterval)
	defer tick.Stop()
	var surveyed time.Time
	failing, leading := false, false
	for life.Err() == nil {

		if (leading && f.mark.Load() < f.mirror.position().Seq) || time.Since(surveyed) >= surveyInterval {
			surveyed = time.Now()
			leading = !f.opts.NoWorker && f.lease(life, leaseLifetime)
			err := f.pass(life, leading)
			if err != nil && !failing && life.Err() == nil {
				f.opts.Logger.Warn("fan-out is held up; timelines stay right, but may be slower", "error", err)
			}
			failing = err != nil
			if !failing && leading && f.behind() {
				continue
			}
		}
		select {
		case <-life.Done():
		case <-tick.C:
		}
	}
	if leading {
		f.lease(context.WithoutCancel(life), 0)
	}
}

// behind reports whether more has gathered than waiting for a tick is meant to gather.
func (f *fanout) behind() bool {
	mark := f.mark.Load()
	_, to, ok := f.mirror.round(f.mirror.position().Epoch, mark, math.MaxInt64)
	return ok && to < f.mirror.position().Seq
}

// lease takes or gives up the lease. If the lease's own node is down it reports
// true, so that the shards on other nodes are still served.
func (f *fanout) lease(ctx context.Context, lifetime time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, redisTimeout)
	defer cancel()
	held, err := leaseScript.Run(ctx, f.cache.rdb, []string{f.cache.keys.lease()}, f.name, lifetime.Milliseconds()).Bool()
	if held {
		f.leased.Store(new(time.Now()))
	} else {
		f.leased.Store(nil)
	}
	return held || err != nil
}

// renewLease keeps the lease through a round that is paced to outlast it.
func (f *fanout) renewLease(ctx context.Context) {
	if at := f.leased.Load(); at != nil && time.Since(*at) > leaseLifetime/3 {
		f.lease(ctx, leaseLifetime)
	}
}

// pass surveys the shards, and with work set gives each one a round.
func (f *fanout) pass(ctx context.Context, work bool) error {
	select {
	case f.running <- struct{}{}:
		defer func() { <-f.running }()
	case <-ctx.Done():
		return unavailable(ctx.Err())
	}
	states, failure := f.cache.survey(ctx)
	head, err := f.feed.refresh(ctx) // After the survey, so that no honest mark is ahead of it.
	if err != nil {
		return err
	}
	// Shards at one mark share a round, so one that is stuck holds up no other.
	groups := map[int64][]shardState{}
	for _, state := range states {
		if state.epoch != head.Epoch {
			continue // Void already; the next timeline stored there starts it again.
		}
		if state.begun > head.Seq { // Redis remembers what SQL has lost.
			return f.writer.renew(ctx, head.Epoch)
		}
		groups[state.mark] = append(groups[state.mark], state)
	}
	lowest := head.Seq
	marks := distinct(append(slices.Collect(maps.Keys(groups)), head.Seq))
	for i, mark := range marks[:len(marks)-1] {
		// A group stops at the next one's mark, and joins it.
		reached, next := mark, marks[i+1]
		if work {
			reached, err = f.round(ctx, groups[mark], head.Epoch, next)
			failure = errors.Join(failure, err)
		}
		if reached == next {
			for _, state := range groups[mark] {
				state.mark = next
				groups[next] = append(groups[next], state)
			}
		} else {
			lowest = min(lowest, reached)
		}
	}
	if failure != nil { // A shard that cannot be reached is no further on than it was.
		lowest = min(lowest, f.mark.Load())
	}
	f.mark.Store(lowest)
	return failure
}

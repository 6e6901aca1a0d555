package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/testserver"
)

// stepped calls step before and after each operation of a store. A pass's
// transactions lie between those, so these are all the states that it can leave.
type stepped struct {
	store
	step func() error
}

func (s stepped) around(op func() error) error {
	if err := s.step(); err != nil {
		return err
	}
	if err := op(); err != nil {
		return err
	}
	return s.step()
}

func (s stepped) put(ctx context.Context, path string, data []byte) error {
	return s.around(func() error { return s.store.put(ctx, path, data) })
}

func (s stepped) get(ctx context.Context, path string, buf *bytes.Buffer) error {
	return s.around(func() error { return s.store.get(ctx, path, buf) })
}

func (s stepped) remove(ctx context.Context, path string) error {
	return s.around(func() error { return s.store.remove(ctx, path) })
}

// giveEveryKindOfWork leaves rows to move, files to compact and trash to sweep.
func (w *world) giveEveryKindOfWork() {
	w.log(0, count("a", now, "x", 1))
	w.pass()
	w.log(1, count("a", now, "x", 2))
	w.pass()
	w.clock.Advance(quietTime)
	w.log(0, count("a", now, "y", 4))
	w.log(0, count("b", now, "y", 8))
	w.pass() // merges nothing: the partition has just had a file
	w.clock.Advance(quietTime)
	w.log(1, count("b", now, "z", 16))
	w.pass() // merges a's files
	w.clock.Advance(grace)
	w.log(0, count("c", now, "x", 32), count("c", now-60, "x", 64))
	w.log(1, count("c", now, "x", -1))
}

func (w *world) clear() {
	for _, table := range []string{"tl_log", "tl_log_partitions", "tl_archive_files", "tl_removed_categories"} {
		w.exec(`DELETE FROM ` + table)
	}
	for _, path := range w.onDisk() {
		must(w.t, w.store.remove(w.t.Context(), path))
	}
	clear(w.model)
	clear(w.ends)
}

// atEveryStep interrupts a pass at its first step, a new pass at its second,
// and so on. Nothing may be lost, doubled or left behind.
func atEveryStep(t *testing.T, interrupt func(w *world, kill context.CancelFunc) error) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		w := newWorld(t, url)
		for at := 1; ; at++ {
			w.clear()
			w.giveEveryKindOfWork()
			ctx, kill := context.WithCancel(t.Context())
			worker, steps := w.twin(), 0
			worker.store = stepped{w.store, func() error {
				if steps++; steps == at {
					return interrupt(w, kill)
				}
				return ctx.Err()
			}}
			err := worker.Pass(ctx)
			kill()
			if steps < at {
				// Before and after: the marker, the claim read and written, two files moved, two merged
				// into one, the claim read again, three swept.
				same(t, 24, steps)
				must(t, err)
				return
			}
			t.Logf("step %d: %.60v", at, err)
			w.check()
			w.settle()
			w.check()
		}
	})
}

func TestKilledAtEveryStep(t *testing.T) {
	atEveryStep(t, func(_ *world, kill context.CancelFunc) error {
		kill()
		return context.Canceled
	})
}

func TestStoreFailsAtEveryStep(t *testing.T) {
	testserver.Long(t)
	atEveryStep(t, func(*world, context.CancelFunc) error { return errors.New("no space left on device") })
}

func TestSecondWorkerOvertakesAtEveryStep(t *testing.T) {
	testserver.Long(t)
	atEveryStep(t, func(w *world, _ context.CancelFunc) error {
		w.log(0, count("c", now, "x", 128))
		w.pass()
		return nil
	})
}

// The worker wakes after its files have been swept as a dead one's.
func TestPausedForHoursAtEveryStep(t *testing.T) {
	testserver.Long(t)
	atEveryStep(t, func(w *world, _ context.CancelFunc) error {
		w.clock.Advance(2 * grace)
		return w.sweep(w.t.Context())
	})
}

func TestReplyToEveryCommitIsLost(t *testing.T) {
	address, proxy := testserver.ProxiedPostgres(t)
	w := newWorld(t, address)
	w.db.Write.SetMaxOpenConns(1) // The proxy counts on one connection.
	// A snapshot, then a reservation and a commit to move; a snapshot that finds
	// no more; two to compact; two to sweep, and one that finds no more.
	for n := range 9 {
		w.clear()
		w.giveEveryKindOfWork()
		proxy.DropReplyAfter(slices.Repeat([]testserver.Match{testserver.Containing("commit\x00")}, n+1)...)
		if w.Pass(t.Context()) == nil {
			t.Fatalf("the pass did not notice the loss of commit %d", n+1)
		}
		w.check()
		w.settle()
		w.check()
	}
}

func TestWorkersAndReadersTogether(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		w, r := newWorld(t, url), rand.New(rand.NewPCG(3, 4))
		w.tableWeight = 4 << 10
		for range 4 {
			for i := range 12 {
				w.log(i%3, randomCounts(r, 10)...)
			}
			var group errgroup.Group
			for range 3 {
				group.Go(func() error { return w.twin().Pass(t.Context()) })
			}
			group.Go(func() error {
				for range 5 {
					if got, _, err := w.scan("", 0, now); err != nil || fmt.Sprint(got) != fmt.Sprint(w.model) {
						return errors.Join(errors.New("a reader's counts differ from the model"), err)
					}
				}
				return nil
			})
			must(t, group.Wait())
			w.clock.Advance(quietTime)
		}
		w.settle()
		w.check()
	})
}

func TestInstancesTakeTurns(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		w := newWorld(t, url)
		turns := 0
		for _, step := range []struct {
			advance time.Duration
			turns   int
		}{{0, 1}, {time.Second, 1}, {w.opts.Interval, 2}, {-time.Hour, 3}} {
			w.clock.Advance(step.advance)
			must(t, w.twin().runWithLease(t.Context(), "job", func(context.Context) error { turns++; return nil }))
			same(t, step.turns, turns)
		}
	})
}

func TestRunArchivesByItself(t *testing.T) {
	w := newWorld(t, testserver.SQLiteURL(t), func(o *Options) { o.Interval = time.Millisecond })
	w.log(0, count("a", now, "x", 1))
	ctx, stop := context.WithCancel(t.Context())
	var group errgroup.Group
	group.Go(func() error { w.Run(ctx); return nil })
	testserver.Eventually(t, func() error {
		if w.number(`SELECT count(*) FROM tl_log`) > 0 {
			return errors.New("the row is still in the log")
		}
		return nil
	})
	stop()
	must(t, group.Wait())
	w.check()
}

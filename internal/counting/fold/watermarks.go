package fold

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	golru "github.com/hashicorp/golang-lru/v2"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
)

const (
	catalogsKept = 256
	// catalogAge is how long a series' catalog serves before SQL is asked again, and
	// catalogTimeout how long a reader waits for that.
	catalogAge     = 10 * time.Second
	catalogTimeout = time.Second
)

// watermarks holds the furthest marks (log positions) that buckets are known to have reached. A bucket
// that is behind them has lost counts. A caller must take the watermarks before it reads the buckets,
// or a flush between the two reads would look like such a loss.
//
// The watermarks come from this instance's flushes, from the snapshots, and from the heads that readers
// have seen. The last two kinds are kept in catalogs, and only for the series that were read lately.
type watermarks struct {
	snapshots Snapshots

	mu sync.Mutex
	// flushed has this instance's flushes that may be in no snapshot yet.
	flushed  map[bucket.ID]record.Positions // a value is replaced, never changed
	catalogs *golru.Cache[string, *catalog]
}

// catalog is the watermarks of one series.
type catalog struct {
	marks map[bucket.ID]record.Positions // a value is replaced, never changed
	// removed is the marks of the category's latest removal. A bucket that has not reached them holds
	// only removed counts.
	removed record.Positions
	until   time.Time // when the snapshots are to be listed again
}

func newWatermarks(snapshots Snapshots) *watermarks {
	catalogs, _ := golru.New[string, *catalog](catalogsKept) // Fails only for a size of 0.
	return &watermarks{snapshots: snapshots, flushed: map[bucket.ID]record.Positions{}, catalogs: catalogs}
}

// raise joins marks into a bucket's watermarks.
func raise(watermarks map[bucket.ID]record.Positions, id bucket.ID, marks record.Positions) {
	if known := watermarks[id]; !known.Covers(marks) {
		watermarks[id] = known.Join(marks)
	}
}

// load reads a series' snapshots into its catalog, if that is old or if forced. While SQL
// is away, the catalog stays as it is.
func (w *watermarks) load(ctx context.Context, series string, now time.Time, force bool) {
	w.mu.Lock()
	c, found := w.catalogs.Get(series)
	if !found {
		c = &catalog{marks: map[bucket.ID]record.Positions{}}
		w.catalogs.Add(series, c)
	}
	current := time.Now().Before(c.until)
	w.mu.Unlock()
	if current && !force {
		return
	}

	ctx, cancel := context.WithTimeout(ctx, catalogTimeout)
	defer cancel()
	saved, removed, err := w.snapshots.Catalog(ctx, series)
	w.mu.Lock()
	defer w.mu.Unlock()
	if c.until = time.Now().Add(catalogAge); err == nil {
		for id, marks := range saved {
			raise(c.marks, id, marks)
		}
		c.removed = removed
	}
	maps.DeleteFunc(c.marks, func(id bucket.ID, marks record.Positions) bool { return id.Life(now) <= 0 || !marks.Covers(c.removed) })
}

// of returns the watermarks of some buckets, and the marks of their categories' removals
// as far as their catalogs have been loaded.
func (w *watermarks) of(ids []bucket.ID) (known, removed []record.Positions) {
	w.mu.Lock()
	defer w.mu.Unlock()
	known, removed = make([]record.Positions, len(ids)), make([]record.Positions, len(ids))
	for i, id := range ids {
		c, found := w.catalogs.Peek(id.Series)
		if found {
			known[i], removed[i] = c.marks[id], c.removed
		}
		for partition, mark := range w.flushed[id] {
			if mark > max(known[i][partition], removed[i][partition]) {
				known[i] = known[i].Join(record.Positions{partition: mark})
			}
		}
	}
	return known, removed
}

// noteRead raises a bucket's watermarks to the marks that a reader has seen.
func (w *watermarks) noteRead(id bucket.ID, marks record.Positions) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if c, found := w.catalogs.Peek(id.Series); found {
		raise(c.marks, id, marks)
	}
}

func (w *watermarks) noteFlush(id bucket.ID, partition int, mark int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	raise(w.flushed, id, record.Positions{partition: mark})
}

// unsaved lists the buckets that this instance has flushed to since about its last checkpoint.
func (w *watermarks) unsaved() []bucket.ID {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.SortedFunc(maps.Keys(w.flushed), bucket.CompareIDs)
}

// forgetSaved forgets the flushes that the partitions' folded positions have passed, since those are now in
// snapshots. If the series has a catalog and its category was never removed, the catalog takes over
// their marks.
func (w *watermarks) forgetSaved(partitions []record.Partition) {
	folded := record.Positions{}
	for _, p := range partitions {
		folded[p.Number] = p.Folded
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for id, marks := range w.flushed {
		if folded.Covers(marks) {
			if c, found := w.catalogs.Peek(id.Series); found && c.removed == nil {
				raise(c.marks, id, marks)
			}
			delete(w.flushed, id)
		}
	}
}

// expire has every catalog read the snapshots again when it is next used.
func (w *watermarks) expire() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, c := range w.catalogs.Values() {
		c.until = time.Time{}
	}
}

// forget drops the watermarks of a category and of its scopes.
func (w *watermarks) forget(category string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.flushed, func(id bucket.ID, _ record.Positions) bool { return id.Category() == category })
	for _, series := range w.catalogs.Keys() {
		if name, _ := record.SplitSeries(series); name == category {
			w.catalogs.Remove(series)
		}
	}
}

// reset drops every watermark.
func (w *watermarks) reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	clear(w.flushed)
	w.catalogs.Purge()
}

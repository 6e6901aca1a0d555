package fold

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/counting/sketch"
)

const (
	// turn is how long a follower reads before it flushes and lets others work.
	turn = 300 * time.Millisecond
	// summariesBudget bounds the memory of a follower's summaries, between records.
	summariesBudget = 64 << 20
)

// follower folds one partition. After bucket.ErrMoved it must be thrown away;
// after any other error it can go on.
type follower struct {
	*Folder
	partition int
	rewinds   int   // of the log, when it began
	pos       int64 // the next record to read
	open      map[bucket.ID]*openBucket
	// unsaved has the mark that each bucket's snapshot must reach before the
	// partition's folded position may pass what has been flushed.
	unsaved   map[bucket.ID]int64
	folded    int64 // as of its last checkpoint
	stuck     bool  // the last flush failed
	dismissed bool
	bytes     int
	count     record.Count
}

// openBucket is a bucket that the follower is counting into.
type openBucket struct {
	summary *sketch.Summary
	run     string
	resume  bool
	mark    int64 // in Redis

	// The summary has unsent counts from the records in [first, end), if end > mark.
	first, end int64
	counts     int
	waiting    time.Time // since the first of them
	touched    time.Time
}

func (o *openBucket) unsent() bool { return o.end > o.mark }

func newFollower(f *Folder, p record.Partition) *follower {
	return &follower{Folder: f, partition: p.Number, rewinds: p.Rewinds, pos: p.Folded, folded: p.Folded,
		open: map[bucket.ID]*openBucket{}, unsaved: map[bucket.ID]int64{}}
}

// step reads towards end for one turn, then flushes what is due, or with all
// set, everything once it has reached end.
func (w *follower) step(ctx context.Context, end int64, all bool) error {
	if w.stuck { // It may have been applied, and can be recognised only as it was.
		if err := w.flush(ctx, true); err != nil {
			return err
		}
	}
	err := w.read(ctx, end)
	if errors.Is(err, bucket.ErrMoved) {
		return err
	}
	return errors.Join(err, w.flush(ctx, all && w.pos >= end))
}

func (w *follower) read(ctx context.Context, end int64) error {
	for began := time.Now(); w.pos < end && time.Since(began) < turn; {
		records, err := w.Log.Read(ctx, w.partition, w.pos, end)
		if err != nil {
			return err
		}
		if len(records) == 0 {
			return bucket.ErrMoved
		}
		for _, data := range records {
			if err := w.fold(ctx, data); err != nil {
				return err
			}
			w.pos++
			w.Log.Consumed(w.partition, w.pos)
			if err := w.shed(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// fold counts the record at w.pos: all of it, or on an error none.
func (w *follower) fold(ctx context.Context, data []byte) error {
	now, touched := w.Now(), time.Now()
	err := record.EachGroup(data, func(g record.Group) error {
		for _, span := range spans {
			if id := bucket.Containing(g.Category, g.Minute, span); w.open[id] == nil && id.Life(now) > 0 {
				if err := w.openBucket(ctx, id); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err == nil {
		err = record.EachGroup(data, func(g record.Group) error { return w.foldGroup(g, touched) })
	}
	if data == nil || errors.Is(err, record.ErrCorrupt) { // Waiting would not mend it, and would stop all counting.
		w.Logger.Error("a log record is corrupt, and its events are lost", "partition", w.partition, "position", w.pos)
		return nil
	}
	return err
}

var spans = [...]int64{bucket.Minute, bucket.Hour}

func (w *follower) foldGroup(g record.Group, now time.Time) error {
	var into []*openBucket
	for _, span := range spans {
		o := w.open[bucket.Containing(g.Category, g.Minute, span)]
		if o == nil {
			continue
		}
		if o.touched = now; w.pos < o.mark {
			continue
		}
		if !o.unsent() {
			o.first, o.counts, o.waiting = w.pos, 0, now
		}
		o.end = w.pos + 1
		w.bytes -= o.summary.Bytes()
		into = append(into, o)
	}
	if len(into) == 0 {
		return nil
	}
	err := g.Each(&w.count, func(c *record.Count) error {
		hash := sketch.Hash(c.Item)
		for _, o := range into {
			o.counts++
			addCount(o.summary, hash, c)
		}
		return nil
	})
	for _, o := range into {
		w.bytes += o.summary.Bytes()
	}
	return err
}

func addCount(s *sketch.Summary, hash uint64, c *record.Count) {
	if e := s.Add(hash, c.Item, c.N); e != nil {
		s.Describe(e, c.N, c.Spelling, c.Users)
	}
}

// openBucket learns how far a bucket has counted this partition. Every earlier
// record for it is behind its snapshot's mark or its unsaved one, so a bucket
// that holds both has no hole.
func (w *follower) openBucket(ctx context.Context, id bucket.ID) error {
	if err := w.vet(ctx, id.Category); err != nil {
		return err
	}
	head, err := w.restore(ctx, id, false)
	if err != nil {
		return err
	}
	mark := head.Marks[w.partition]
	if mark < w.unsaved[id] {
		return bucket.ErrMoved
	}
	if mark > w.pos { // An earlier follower flushed it, but may not have saved it.
		w.unsaved[id] = mark
	}
	if id.Span == bucket.Hour && head.Version == "" { // Only vetAll reads it, as a second source.
		w.Redis.SAdd(ctx, w.Store.CategoriesKey(), id.Category)
	}
	w.seen.join(id, head.Marks)
	w.open[id] = &openBucket{summary: sketch.New(w.Store.Capacity(), w.Sketches), run: rand.Text()[:12], mark: mark}
	return nil
}

func (w *follower) closeBucket(id bucket.ID) {
	summary := w.open[id].summary
	w.bytes -= summary.Bytes()
	summary.Release()
	delete(w.open, id)
}

func (w *follower) release() {
	for id := range w.open {
		w.closeBucket(id)
	}
}

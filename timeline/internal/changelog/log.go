package changelog

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/timeline/internal/batch"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Observer keeps something in step with the log. Its methods are called with the
// Log locked, so they must be quick, and must not call it.
type Observer interface {
	// Apply takes in the changes of one commit.
	Apply([]Entry)
	// Reset says that changes were missed, so all that was known may be wrong.
	Reset()
}

// Log is an instance's copy of the change log. It is safe for concurrent use.
type Log struct {
	db        *store.DB
	keep      int
	refreshes *batch.Batcher[struct{}]
	observers []Observer
	// unreachable says that the latest attempt to read the log got no answer.
	unreachable atomic.Bool

	mu          sync.RWMutex
	head        store.Head
	tail        *Tail
	subscribers subscribers
}

// New returns a log that holds at least the last keep changes in memory.
func New(db *store.DB, keep int) *Log {
	l := &Log{db: db, keep: keep, tail: newTail(0, keep), subscribers: newSubscribers()}
	var err error
	l.refreshes = batch.New(func(ctx context.Context, _ []struct{}) error {
		if !errors.Is(err, errTooOld) { // That error must outlast the sweep of the entry that caused it.
			wasDown := err != nil
			if err = l.catchUp(ctx); wasDown && err == nil {
				l.resetObservers()
			}
			l.unreachable.Store(err != nil && !errors.Is(err, errTooOld))
		}
		return err
	})
	return l
}

// resetObservers empties the caches after an outage, which may have been a failover. A cache may have loaded
// what a commit wrote before the tail had that commit, and then the log cannot show that the commit was lost.
func (l *Log) resetObservers() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, o := range l.observers {
		o.Reset()
	}
}

// Observe adds an observer. It must be called before Run.
func (l *Log) Observe(o Observer) { l.observers = append(l.observers, o) }

// Head returns how far the tail has got, without asking SQL.
func (l *Log) Head() store.Head {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.head
}

// Unreachable reports whether SQL failed to answer when the log was last read.
func (l *Log) Unreachable() bool { return l.unreachable.Load() }

// Refresh returns once the tail holds every commit made before the call.
func (l *Log) Refresh(ctx context.Context) (store.Head, error) {
	if err := l.refreshes.Do(ctx, struct{}{}); err != nil {
		return store.Head{}, err
	}
	return l.Head(), nil
}

// Since calls read with the tail, if that holds every change after seq in an epoch,
// and reports whether it did. No change is applied while read runs.
func (l *Log) Since(epoch, seq int64, read func(*Tail)) bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if epoch != l.head.Epoch || seq < l.tail.start {
		return false
	}
	read(l.tail)
	return true
}

// Read returns the changes in (after, until], or the first limit of them: from the
// tail, or else from SQL, which may give fewer. It returns none if they have been swept.
func (l *Log) Read(ctx context.Context, epoch, after, until int64, limit int) (entries []Entry, err error) {
	limit = int(max(min(int64(limit), until-after), 0))
	if l.Since(epoch, after, func(t *Tail) { entries = slices.Clone(firstOf(t.After(after), limit)) }) {
		return entries, nil
	}
	for more := true; more && len(entries) < limit; {
		commits, err := l.db.Commits(ctx, after)
		if err != nil {
			return nil, err
		}
		for _, c := range commits {
			found, err := entriesOf(c)
			if err != nil || (len(found) > 0 && found[0].Seq > after+1) {
				return firstOf(entries, limit), err
			}
			entries, after = append(entries, found[len(found)-int(c.Seq-after):]...), c.Seq
		}
		more = len(commits) == store.CommitsAtOnce
	}
	return firstOf(entries, limit), nil
}

func firstOf(entries []Entry, n int) []Entry { return entries[:min(len(entries), n)] }

func entriesOf(c store.Commit) ([]Entry, error) {
	changes, err := decode(c.Body)
	entries := make([]Entry, len(changes))
	for i, change := range changes {
		entries[i] = Entry{Change: change, Seq: c.Seq - int64(len(changes)-1-i), Hash: change.key(), At: cmp.Or(c.At, c.Clock)}
	}
	return entries, err
}

// Backlog returns how many changes follow seq, and when the oldest of them that is
// still in the tail was made.
func (l *Log) Backlog(seq int64) (changes int64, since time.Time) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	after := l.tail.After(seq)
	if len(after) == 0 {
		return 0, time.Time{}
	}
	return l.head.Seq - seq, time.UnixMilli(after[0].At)
}

// apply takes in one commit.
func (l *Log) apply(head store.Head, entries []Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if start := head.Seq - int64(len(entries)); start != l.head.Seq || head.Epoch != l.head.Epoch {
		l.tail = newTail(start, l.keep)
		l.subscribers.wakeAll()
		for _, o := range l.observers {
			o.Reset()
		}
	}
	for _, e := range entries {
		l.tail.append(e)
		l.subscribers.wake(e, l.head)
	}
	for _, o := range l.observers {
		o.Apply(entries)
	}
	l.head = head
}

package timeline

import (
	"context"
	"database/sql"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

const (
	maxGroup       = 1024
	maxQueued      = 16 * maxGroup
	commitTimeout  = time.Minute
	inquiryTimeout = 5 * time.Second
)

// writer turns concurrent writes into group commits. It never waits for a group
// to fill: what arrives during one commit makes the next.
type writer struct {
	db    *sqldb.DB
	opts  *Options
	queue chan *request

	mu     sync.RWMutex // keeps sends away from a closed queue
	closed bool
}

// request is one write: a post, or any other change as a function. A function's
// error undoes the whole group, so it reports a refusal some other way.
type request struct {
	ctx    context.Context
	post   *post
	change func(*txn) error
	done   chan error
}

func newWriter(db *sqldb.DB, opts *Options) *writer {
	return &writer{db: db, opts: opts, queue: make(chan *request, maxQueued)}
}

// do runs change in a transaction, and returns once that is durable.
func (w *writer) do(ctx context.Context, change func(*txn) error) error {
	return w.submit(&request{ctx: ctx, change: change})
}

// submit waits for the request's commit. After an error the writer may still be
// using what the request points to.
func (w *writer) submit(r *request) error {
	r.done = make(chan error, 1)
	if err := w.enqueue(r); err != nil {
		return err
	}
	select {
	case err := <-r.done:
		return err
	case <-r.ctx.Done():
		return unavailable(r.ctx.Err())
	}
}

func (w *writer) enqueue(r *request) error {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if w.closed {
		return errClosed
	}
	select {
	case w.queue <- r:
		return nil
	default:
		return fault.Unavailable.New("too many writes are waiting for the database")
	}
}

// run commits until life ends and the queue is empty.
func (w *writer) run(life context.Context) {
	context.AfterFunc(life, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.closed = true
		close(w.queue)
	})
	for first := range w.queue {
		var group []*request
		for r := first; r != nil; r = w.next(len(group)) {
			if r.ctx.Err() == nil { // Otherwise its caller has left.
				group = append(group, r)
			}
		}
		if len(group) == 0 {
			continue
		}
		err := unavailable(w.commit(context.WithoutCancel(life), group))
		for _, r := range group {
			r.done <- err
		}
	}
}

func (w *writer) next(taken int) *request {
	if taken < maxGroup && len(w.queue) > 0 {
		return <-w.queue
	}
	return nil
}

func (w *writer) commit(ctx context.Context, group []*request) error {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	var finished *txn
	err := w.db.Tx(ctx, func(tx *sql.Tx) error {
		t, err := w.begin(ctx, tx)
		if err != nil {
			return err
		}
		var posts []*post
		for _, r := range group {
			if r.post != nil {
				posts = append(posts, r.post)
			} else if err := r.change(t); err != nil {
				return err
			}
		}
		if err := t.addPosts(posts); err != nil {
			return err
		}
		if err := t.finish(tx); err != nil {
			return err
		}
		finished = t
		return nil
	})
	if err != nil && finished != nil && w.committed(ctx, finished) {
		return nil
	}
	return err
}

// committed finds out whether a commit whose reply was lost took effect. Taking
// the write lock waits until that is settled.
func (w *writer) committed(ctx context.Context, lost *txn) bool {
	ctx, cancel := context.WithTimeout(ctx, inquiryTimeout)
	defer cancel()
	var stamp int64
	_ = w.db.Tx(ctx, func(tx *sql.Tx) error { // On failure the outcome stays unknown.
		t, err := w.begin(ctx, tx)
		if err != nil {
			return err
		}
		return t.one(ctx, query(`SELECT stamp FROM tl_changes WHERE seq = $1`, lost.head.Seq), &stamp)
	})
	return len(lost.changes) > 0 && stamp == lost.head.Stamp
}

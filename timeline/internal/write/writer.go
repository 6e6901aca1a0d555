package write

import (
	"context"
	"database/sql"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/tracing"
	"github.com/trendline/trendline/timeline/internal/batch"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/notify"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	// maxRunning bounds the groups of tweets and relations that commit at once, and
	// maxBulk the other transactions.
	maxRunning = 3
	maxBulk    = 2

	commitTimeout = time.Minute
)

// Config is what writes depend on.
type Config struct {
	CelebrityThreshold, MaxFollows int64
	// Hook and Scopes may be nil.
	Hook   func(context.Context, *sql.Tx, []Count) error
	Scopes ScopesFunc
	// Now is the clock, or nil for the database's.
	Now func() time.Time
}

// Consumers is what erasure and the sweep need of the log's consumers.
type Consumers struct {
	// CatchUp returns once all of them have dealt with every change made before the call.
	CatchUp  func(context.Context) error
	Notifier *notify.Notifier
}

// Writer commits changes. It is safe for concurrent use.
type Writer struct {
	config    Config
	db        *store.DB
	consumers Consumers
	// Likes and bookmarks have a lane of their own, so that they neither lengthen a tweet's
	// transaction nor take the log's lock for fewer than a whole group.
	tweets, marks *lane
	bulk          *semaphore.Weighted
	jobsWaiting   chan struct{}

	mu       sync.RWMutex // keeps new work away from a writer that has closed
	closed   bool
	accepted sync.WaitGroup // transactions of bulk work
}

// request is one small write. It has a post, a link, a deletion or a marking.
type request struct {
	ctx      context.Context
	post     *Post
	link     *Link
	deletion *deletion
	marking  *Marking
	done     chan error
	wait     tracing.Step
}

// New returns a writer, which commits nothing until it runs.
func New(db *store.DB, consumers Consumers, config Config) *Writer {
	limit := maxRunning
	if db.OneWriter() {
		limit = 1
	}
	return &Writer{config: config, db: db, consumers: consumers, tweets: newLane(limit, 2, tweetWait), marks: newLane(1, 1, markWait),
		bulk: semaphore.NewWeighted(maxBulk), jobsWaiting: make(chan struct{}, 1)}
}

// submit waits for the request's commit. After an error the writer may still be
// using what the request points to.
func (w *Writer) submit(l *lane, r *request) (err error) {
	r.done = make(chan error, 1)
	_, r.wait = tracing.Start(r.ctx, tracing.Commit, "wait for commit")
	defer func() { r.wait.End(err) }()
	if err := w.enqueue(l, r); err != nil {
		return err
	}
	select {
	case err := <-r.done:
		return err
	case <-r.ctx.Done():
		return store.Unavailable(r.ctx.Err())
	}
}

func (w *Writer) enqueue(l *lane, r *request) error {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if w.closed {
		return batch.ErrClosed
	}
	select {
	case l.queue <- r:
		return nil
	default:
		return fault.Unavailable.New("too many writes are waiting for the database")
	}
}

// transactAlone runs one step of bulk work in a transaction of its own.
func (w *Writer) transactAlone(ctx context.Context, work func(*txn) error) (err error) {
	ctx, wait := tracing.Start(ctx, tracing.Commit, "wait for commit")
	defer func() { wait.End(err) }()
	if err := w.bulk.Acquire(ctx, w.bulkWeight()); err != nil {
		return store.Unavailable(err)
	}
	defer w.bulk.Release(w.bulkWeight())
	if !w.accept() {
		return batch.ErrClosed
	}
	defer w.accepted.Done()
	return w.transact(ctx, work)
}

// bulkWeight lets only one step at a time compete for a database with one writer.
func (w *Writer) bulkWeight() int64 {
	if w.db.OneWriter() {
		return maxBulk
	}
	return 1
}

func (w *Writer) accept() bool {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if !w.closed {
		w.accepted.Add(1)
	}
	return !w.closed
}

// Run gathers requests into groups and commits them, until life ends and all that
// was accepted is done.
func (w *Writer) Run(life context.Context) {
	context.AfterFunc(life, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.closed = true
		close(w.tweets.queue)
		close(w.marks.queue)
	})
	defer w.accepted.Wait()
	var lanes sync.WaitGroup
	for _, l := range []*lane{w.tweets, w.marks} {
		lanes.Go(func() { l.run(func(requests []*request) { w.commit(context.WithoutCancel(life), requests) }) })
	}
	lanes.Wait()
}

func (w *Writer) commit(ctx context.Context, requests []*request) {
	requests = slices.DeleteFunc(requests, func(r *request) bool { return r.ctx.Err() != nil }) // Their callers have left.
	var g commitGroup
	var shared tracing.Shared
	for _, r := range requests {
		shared.Join(r.wait)
		switch {
		case r.post != nil:
			g.posts = append(g.posts, r.post)
		case r.link != nil:
			g.links = append(g.links, r.link)
		case r.marking != nil:
			g.markings = append(g.markings, r.marking)
		default:
			g.deletions = append(g.deletions, r.deletion)
		}
	}
	err := w.transact(shared.Attach(ctx), g.apply)
	for _, r := range requests {
		r.done <- err
	}
}

// CheckActive refuses a suspended user, outside any transaction. "" is the operator.
func (w *Writer) CheckActive(ctx context.Context, user string) error {
	if user == "" {
		return nil
	}
	accounts, err := w.db.Accounts(ctx, []string{user})
	if accounts[user].Suspended != 0 {
		return check.Suspended(user)
	}
	return err
}

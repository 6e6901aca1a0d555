package timeline

import (
	"context"
	"sync"
	"time"

	"github.com/trendline/trendline/timeline/internal/changelog"
)

const (
	// feedInterval is how often the log is read with nobody asking, and so how
	// soon a stream hears of a tweet.
	feedInterval = 50 * time.Millisecond
	feedTimeout  = 10 * time.Second
	feedStep     = 256
)

// feed keeps the mirror in step with the change log in SQL.
//
// A read first waits for a query that started after it did, and so sees every
// write acknowledged before it, by any instance. All who wait share one query.
type feed struct {
	read   store
	mirror *mirror
	writer *writer
	wanted chan struct{}

	mu     sync.Mutex
	next   *reading      // the query that has not started yet
	news   chan struct{} // closed after the mirror has advanced
	closed bool
}

type reading struct {
	done chan struct{}
	head changelog.Head
	err  error
}

func newFeed(read store, m *mirror, w *writer) *feed {
	return &feed{read: read, mirror: m, writer: w, wanted: make(chan struct{}, 1), news: make(chan struct{})}
}

// refresh returns once the mirror holds every commit made before the call.
func (f *feed) refresh(ctx context.Context) (changelog.Head, error) {
	f.mu.Lock()
	if f.closed {
		f.mu.Unlock()
		return changelog.Head{}, errClosed
	}
	if f.next == nil {
		f.next = &reading{done: make(chan struct{})}
		select {
		case f.wanted <- struct{}{}:
		default:
		}
	}
	r := f.next
	f.mu.Unlock()
	select {
	case <-r.done:
		return r.head, r.err
	case <-ctx.Done():
		return changelog.Head{}, unavailable(ctx.Err())
	}
}

// changed returns a channel that is closed soon after the mirror next advances.
func (f *feed) changed() <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.news
}

func (f *feed) run(life context.Context) {
	tick := time.NewTicker(feedInterval)
	defer tick.Stop()
	var announced changelog.Head
	for closed := false; !closed; {
		ticked := false
		select {
		case <-f.wanted:
		case <-tick.C:
			ticked = true
		case <-life.Done():
			closed = true
		}
		f.mu.Lock()
		r := f.next
		f.next, f.closed = nil, closed
		f.mu.Unlock()

		err := errClosed
		if !closed {
			err = f.catchUp(life)
		}
		head := f.mirror.position()
		if r != nil {
			r.head, r.err = head, err
			close(r.done)
		}
		if ticked && head != announced { // Only on ticks, which bounds how often streams wake.
			announced = head
			f.mu.Lock()
			close(f.news)
			f.news = make(chan struct{})
			f.mu.Unlock()
		}
	}
}

// commit is a row of tl_changes.
type commit struct {
	head changelog.Head
	body []byte
}

func (f *feed) catchUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, feedTimeout)
	defer cancel()
	for {
		at := f.mirror.position()
		commits, err := f.commitsFrom(ctx, at.Seq)
		if err != nil {
			return err
		}
		// The last commit seen is read again, to notice a database that was restored
		// or failed over, and has lost it. A new database starts the same way.
		if len(commits) == 0 || (commits[0].head.Seq == at.Seq && commits[0].head != at) {
			if err := f.startOver(ctx); err != nil {
				return err
			}
			continue
		}
		whole := len(commits) < feedStep
		for i, c := range commits {
			if c.head.Seq == at.Seq {
				continue
			}
			changes, err := changelog.Decode(c.body)
			if err != nil {
				return unavailable(err)
			}
			if i == 0 && c.head.Seq-int64(len(changes)) < at.Seq { // It straddles the commit that we saw.
				whole = false
				if err := f.startOver(ctx); err != nil {
					return err
				}
				break
			}
			f.mirror.apply(c.head, changes)
		}
		if whole {
			return nil
		}
	}
}

func (f *feed) commitsFrom(ctx context.Context, seq int64) (commits []commit, err error) {
	var c commit
	h := &c.head
	err = f.read.each(ctx, query(`SELECT seq, stamp, epoch, clock, lag, serial, CASE WHEN seq > $1 THEN body END
		FROM tl_changes WHERE seq >= $1 ORDER BY seq LIMIT 256`, seq), // The limit is feedStep; as a literal it is planned once.
		func() { commits = append(commits, c) }, &h.Seq, &h.Stamp, &h.Epoch, &h.Clock, &h.Lag, &h.Serial, &c.body)
	return commits, err
}

// startOver begins a new epoch, and makes the mirror read the log from its start.
func (f *feed) startOver(ctx context.Context) error {
	if err := f.writer.renew(ctx, f.mirror.position().Epoch); err != nil {
		return err
	}
	f.mirror.forget()
	return nil
}

package fair

import (
	"context"
	"sync"

	"github.com/trendline/trendline/internal/platform/fault"
)

// These limit how many calls of Run may be running or waiting: for one caller, and in all.
const (
	maxOfCaller = 256
	maxOfAll    = 1024
)

// Queue runs a limited amount of work at once, and gives no caller more than a share of
// that. A caller's further work waits behind its own, and not in front of other callers'.
type Queue struct {
	running chan struct{}
	share   int

	mu       sync.Mutex
	admitted int
	lanes    map[string]*lane
}

// lane is the work of one caller.
type lane struct {
	running  chan struct{}
	admitted int
}

// NewQueue returns a queue that runs so many pieces of work at once, and share of them for one caller.
func NewQueue(running, share int) *Queue {
	return &Queue{running: make(chan struct{}, running), share: share, lanes: map[string]*lane{}}
}

// Run calls work when it is the caller's turn. It fails without calling it if ctx ends
// first, or if too much is waiting.
func (q *Queue) Run(ctx context.Context, caller string, work func() error) error {
	l := q.admit(caller)
	if l == nil {
		return fault.Unavailable.New("too many different queries are waiting")
	}
	defer q.leave(caller, l)
	for _, slots := range []chan struct{}{l.running, q.running} {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return work()
}

func (q *Queue) admit(caller string) *lane {
	q.mu.Lock()
	defer q.mu.Unlock()
	l := q.lanes[caller]
	if l == nil {
		l = &lane{running: make(chan struct{}, q.share)}
	}
	if l.admitted == maxOfCaller || q.admitted == maxOfAll {
		return nil
	}
	q.lanes[caller], l.admitted, q.admitted = l, l.admitted+1, q.admitted+1
	return l
}

func (q *Queue) leave(caller string, l *lane) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if l.admitted, q.admitted = l.admitted-1, q.admitted-1; l.admitted == 0 {
		delete(q.lanes, caller)
	}
}

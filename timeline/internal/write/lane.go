package write

import "time"

const (
	maxGroup  = 1024
	maxQueued = 16 * maxGroup

	// A transaction costs as much as a dozen tweets, so a busy lane lets requests gather. A group starts to
	// commit when it has fullGroup requests, or has waited for the lane's wait. If no other group is
	// committing, it also starts as soon as it is about as large as the last one.
	fullGroup = 40
	tweetWait = 10 * time.Millisecond
	markWait  = 25 * time.Millisecond
)

// lane is a queue of small writes, which it commits in groups.
type lane struct {
	queue chan *request
	// limit bounds the groups that commit at once.
	limit int
	// shrink divides the size of the last group, to give the size from which the next may start early.
	shrink int
	// wait is the longest that a request waits for others.
	wait time.Duration
}

func newLane(limit, shrink int, wait time.Duration) *lane {
	return &lane{make(chan *request, maxQueued), limit, shrink, wait}
}

// run gathers requests into groups and commits them, until the queue is closed and all are done.
func (l *lane) run(commit func([]*request)) {
	var waiting []*request
	running, lastSize, finished, overdue := 0, 0, make(chan struct{}), false
	timer := time.NewTimer(l.wait)
	for queue := l.queue; queue != nil || running > 0; {
		arrivals := queue
		if len(waiting) >= maxGroup {
			arrivals = nil
		}
		select {
		case r, open := <-arrivals:
			if !open {
				queue = nil
			} else if waiting = append(waiting, r); len(waiting) == 1 {
				timer.Reset(l.wait)
				overdue = false
			}
		case <-finished:
			running--
		case <-timer.C:
			overdue = true
		}
		if len(queue) > 0 && len(waiting) < maxGroup { // Take all that has arrived first.
			continue
		}
		ready := overdue || len(waiting) >= fullGroup || queue == nil || (running == 0 && len(waiting) >= lastSize/l.shrink)
		if len(waiting) > 0 && running < l.limit && ready {
			running, lastSize = running+1, len(waiting)
			go func(requests []*request) {
				commit(requests)
				finished <- struct{}{}
			}(waiting)
			waiting = nil
		}
	}
}

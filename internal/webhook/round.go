package webhook

import (
	"cmp"
	"context"
	"database/sql"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// A round takes up to roundMessages, has up to requestsAtOnce under way, and starts none after roundTime.
	roundMessages  = 256
	requestsAtOnce = 16
	roundTime      = 2 * time.Second
	// senderLease covers roundTime, requestTimeout and finishTimeout.
	senderLease   = 25 * time.Second
	finishTimeout = 5 * time.Second

	// A message that fails is retried after firstRetry. The wait doubles with each failure, up to lastRetry.
	firstRetry, lastRetry = 5 * time.Second, 10 * time.Minute
	// A receiver that is overloaded, or accepts no message, gets no requests for a time that doubles from
	// firstCooldown to lastCooldown. With Retry-After it can ask for longer, up to maxRetryAfter.
	firstCooldown, lastCooldown = time.Second, 30 * time.Second
	maxRetryAfter               = time.Hour
)

// drain sends a webhook's messages until none is due.
func (s *Service) drain(life context.Context, name string) (err error) {
	for more := true; more && err == nil; {
		r := &round{Service: s}
		if err := r.claim(life, name); err != nil || len(r.messages) == 0 {
			return err
		}
		err = r.sendAll(life)
		// A worker that is stopping records what it did, so that the next need not wait or repeat it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(life), finishTimeout)
		err = cmp.Or(s.queue.update(ctx, name, r.finish), err, life.Err())
		cancel()
		more = len(r.messages) == roundMessages // Otherwise it pays to let messages gather.
	}
	return err
}

// round is one lease on a webhook, and what became of the messages that were sent under it.
type round struct {
	*Service
	hook     hook // as it was leased
	messages []message
	// obsolete has the messages whose subjects are gone, and unrendered those whose subjects could not be read.
	obsolete   []int64
	unrendered []message

	mu        sync.Mutex // guards the rest while requests are under way
	delivered []int64
	failed    []message
	// worst is the failure that calls for the strongest reaction, as isWorseThan orders them.
	worst *failure
}

// claim leases the webhook and reads its due messages, unless another worker has it or it has none.
func (r *round) claim(ctx context.Context, name string) error {
	return r.queue.update(ctx, name, func(ctx context.Context, tx *sql.Tx, h *hook) (err error) {
		now := r.opts.Now()
		if !h.ready(now) || h.overdue(now) {
			return nil
		}
		if r.messages, err = h.due(ctx, tx, now, roundMessages); len(r.messages) > 0 {
			h.sender, h.senderUntil = r.instance, now.Add(senderLease).UnixMilli()
		}
		r.hook = *h
		return err
	})
}

// sendAll sends messages until the round's time is up, or the receiver seems to be in trouble.
// It renders them one at a time, so that a webhook takes at most one connection to the database.
// A message that cannot be rendered waits for a retry, and does not hold up the others.
func (r *round) sendAll(life context.Context) (firstErr error) {
	var requests sync.WaitGroup
	defer requests.Wait()
	slots, began := make(chan struct{}, requestsAtOnce), time.Now()
	rendering, cancel := context.WithTimeout(life, 2*roundTime)
	defer cancel()
	for _, m := range r.messages {
		if slots <- struct{}{}; time.Since(began) > roundTime || life.Err() != nil || r.shouldStop() {
			break
		}
		body, err := r.render(rendering, m)
		if body == nil {
			if err == nil {
				r.obsolete = append(r.obsolete, m.seq)
			} else if life.Err() == nil {
				r.unrendered, firstErr = append(r.unrendered, m), cmp.Or(firstErr, err)
			}
			<-slots
			continue
		}
		requests.Go(func() {
			if f := send(life, r.client, r.hook.url, r.hook.secrets(r.opts.Now()), m.id(r.hook.name), body); f == nil || life.Err() == nil {
				r.recordOutcome(m, f)
			}
			<-slots
		})
	}
	return firstErr
}

func (r *round) recordOutcome(m message, f *failure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if f == nil {
		r.delivered = append(r.delivered, m.seq)
	} else if r.failed = append(r.failed, m); f.isWorseThan(r.worst) {
		r.worst = f
	}
}

func (r *round) shouldStop() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.worst.needsCooldown() || len(r.failed) >= requestsAtOnce
}

// finish records the round in the locked webhook, and ends the lease.
func (r *round) finish(ctx context.Context, tx *sql.Tx, h *hook) error {
	if h.sender != r.instance { // Another worker has taken over, or this is a new webhook with the same name.
		return nil
	}
	now := r.opts.Now()
	h.sender, h.senderUntil = "", 0
	if now.Sub(timeOf(h.rotatedAt)) >= rotationTime {
		h.oldSecret = ""
	}
	delivered, err := r.queue.removeListed(ctx, tx, h, r.delivered)
	if h.delivered += delivered; err == nil {
		_, err = r.queue.removeListed(ctx, tx, h, r.obsolete)
	}
	retries := r.unrendered
	if h.sameReceiver(&r.hook) {
		retries = append(retries, r.failed...)
		r.recordFailure(h, now)
	}
	for i := 0; i < len(retries) && err == nil; i++ {
		err = h.postpone(ctx, tx, retries[i], now.Add(backoff(firstRetry, lastRetry, retries[i].attempts)))
	}
	return err
}

// recordFailure notes the round's worst failure, if any, and decides when the receiver is called again.
func (r *round) recordFailure(h *hook, now time.Time) {
	if len(r.delivered) > 0 {
		h.failures = 0
	}
	f := r.worst
	if f == nil {
		return
	}
	if now.Sub(timeOf(h.lastErrorAt)) > 2*lastRetry || f.status == http.StatusGone {
		r.opts.Logger.Warn("a webhook's receiver did not take a message", "webhook", h.name, "error", f.reason)
	}
	h.lastError, h.lastErrorAt = f.reason, now.UnixMilli()
	switch {
	case f.status == http.StatusGone:
		h.pausedBy = cmp.Or(h.pausedBy, pausedByReceiver)
	case f.needsCooldown() || r.refusesAll():
		h.retryAt = now.Add(max(backoff(firstCooldown, lastCooldown, h.failures), min(f.retryAfter, maxRetryAfter))).UnixMilli()
		h.failures++
	}
}

// refusesAll reports whether the receiver seems to take no message. A few retries that fail again do not show that.
func (r *round) refusesAll() bool {
	return len(r.delivered) == 0 && (len(r.failed) >= requestsAtOnce || slices.ContainsFunc(r.failed, func(m message) bool { return m.attempts == 0 }))
}

// backoff returns the wait after a number of earlier failures. It is first, doubled for each of them and
// capped at last, less a random jitter of up to a fifth.
func backoff(first, last time.Duration, failures int64) time.Duration {
	wait := min(first<<min(failures, 16), last)
	return wait - rand.N(wait/5)
}

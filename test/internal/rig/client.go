package rig

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
)

// client acts as its own users only, one request at a time, so the order in
// which different clients' writes land does not change the result.
type client struct {
	*Traffic
	name   string
	own    []string
	host   string // an extra user whose account is protected at times; only the users in own follow it
	rand   *rand.Rand
	serial int
	past

	done    atomic.Int64
	stopped atomic.Bool
	refusal atomic.Pointer[Reply]
}

// past is what a client remembers of its own writes.
type past struct {
	posted   []int64 // not yet deleted
	receipts []receipt
}

func (p past) clone() past { return past{slices.Clone(p.posted), slices.Clone(p.receipts)} }

// receipt is an acknowledged request, and the part of the reply that a repeat must match.
type receipt struct {
	request Request
	answer  answer
}

type answer struct {
	ID       string
	Accepted int
}

// act makes one random request.
func (c *client) act() error {
	switch n := c.rand.IntN(130); {
	case n >= 100:
		return c.actInCommunity()
	case n < 25:
		return c.post(tweet{user: pick(c.rand, c.own)}, "")
	case n < 31:
		return c.retweet()
	case n < 37:
		return c.delete()
	case n < 43:
		return c.relate()
	case n < 65:
		return c.sendEvents()
	case n < 71:
		return c.repeat()
	case n < 94:
		return c.readHome()
	}
	return c.readTop()
}

// await waits until reached returns true.
func (c *client) await(reached func() bool) {
	c.site.t.Helper()
	c.Until(func() error {
		return Want(reached(), "client %s is stuck; its last refusal: %v", c.name, c.refusal.Load())
	})
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// newKey returns a name that no other request has.
func (c *client) newKey() string {
	c.serial++
	return fmt.Sprintf("%s-%d", c.name, c.serial)
}

// sendOnce sends r to any instance that serves.
func (c *client) sendOnce(r Request) Reply {
	i := c.site.anyServing()
	if i == nil {
		return Reply{Body: []byte("no instance serves")}
	}
	return i.Do(r)
}

// sendWithRetries sends r until its outcome is known, or the test ends.
func (c *client) sendWithRetries(r Request) (reply Reply, retried bool) {
	for {
		if reply = c.sendOnce(r); !reply.retryable() || !pace(c.site.t.Context()) {
			return reply, retried
		}
		retried = true
		c.refusal.Store(new(reply))
		c.retries.Add(1)
	}
}

// saveReceipt checks a reply's status, and remembers it for repeat.
func (c *client) saveReceipt(r Request, reply Reply, status int) error {
	var a answer
	if reply.Status != status || reply.Decode(&a) != nil {
		return fmt.Errorf("POST %s %s: got %s, want %d", r.Path, r.Key, reply, status)
	}
	c.receipts = append(c.receipts, receipt{r, a})
	return nil
}

// repeat sends an old request again, as a client would whose reply was lost on
// the last hop.
func (c *client) repeat() error {
	if len(c.receipts) == 0 {
		return nil
	}
	old := pick(c.rand, c.receipts[max(0, len(c.receipts)-100):])
	reply, _ := c.sendWithRetries(old.request)
	var got answer
	err := reply.Decode(&got)
	return Want(err == nil && got == old.answer, "POST %s %s again: got %s, want %+v", old.request.Path, old.request.Key, reply, old.answer)
}

func (c *client) read(path string, value any) (ok bool, err error) {
	reply := c.sendOnce(Request{Method: http.MethodGet, Path: path})
	if reply.retryable() {
		return false, nil
	}
	if err := reply.Decode(value); err != nil {
		return false, fmt.Errorf("GET %s: %w", path, err)
	}
	return true, nil
}

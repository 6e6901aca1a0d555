package api

import (
	"net/http"

	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/counting/eventjson"
	"github.com/trendline/trendline/internal/counting/ingest"
)

const maxEventsBody = 32 << 20

type acceptedReply struct {
	Accepted int `json:"accepted"`
	// Unscoped is how many of them missed a scope because of the limit on scopes.
	Unscoped int `json:"unscoped,omitempty"`
}

func (h *handlers) events(c *call) error { return h.count(c, false) }

// retractions takes events back. They go straight to the event log even when Kafka is configured, because a
// record in the topic can only add to a count.
func (h *handlers) retractions(c *call) error { return h.count(c, true) }

func (h *handlers) count(c *call, retract bool) error {
	key, err := c.idempotencyKey()
	if err != nil {
		return err
	}
	body, err := c.body(maxEventsBody)
	if err != nil {
		return err
	}
	batch := h.Pipeline.NewBatch()
	defer batch.Release()
	if retract {
		batch.Retract()
		if key != "" { // An event and its retraction have one body, and may well have one key.
			key += "\nretraction"
		}
	}
	if _, err := eventjson.Parse(body, batch); err != nil {
		return err
	}
	guard := keyGuard(key, body)
	var reply acceptedReply
	if h.Publish != nil && !retract {
		reply.Accepted, err = h.Publish(c.ctx, body, batch, guard)
	} else {
		reply.Accepted, err = h.Pipeline.Commit(c.ctx, batch, guard)
	}
	if err != nil {
		return err
	}
	reply.Unscoped = batch.Unscoped()
	return c.reply(http.StatusAccepted, reply)
}

// keyGuard returns the guard that makes a commit happen only once for an Idempotency-Key. For an empty key,
// it guards nothing.
func keyGuard(key string, body []byte) ingest.Guard {
	if key == "" {
		return ingest.Guard{}
	}
	sum := xxh3.Hash128(body).Bytes()
	return ingest.Guard{Key: key, Fingerprint: sum[:]}
}

package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/trendline/trendline/timeline"
)

// heartbeat is how often an idle stream gets a comment, which keeps proxies from closing it.
const heartbeat = 15 * time.Second

// stream sends a home timeline's new tweets as server-sent events, along with any other types of event that
// the client asks for. Nothing is queued for a client: one that stops reading is disconnected by the write
// deadline.
func (h *handlers) stream(c *call) error {
	user := c.caller.User
	if err := h.streams.open(c, h.settings.MaxStreams); err != nil {
		return err
	}
	c.restartTimeout()
	var types []timeline.EventType
	for name := range strings.SplitSeq(cmp.Or(c.query.Get("events"), string(timeline.EventTweet)), ",") {
		types = append(types, timeline.EventType(strings.TrimSpace(name)))
	}
	stream, err := h.Timelines.StreamEvents(c.ctx, c.param("id"), cmp.Or(c.GetHeader("Last-Event-ID"), c.query.Get("since_id")), types...)
	if err != nil {
		h.streams.close(user)
		return err
	}
	c.Header("Content-Type", "text/event-stream")
	c.Header("Cache-Control", "no-store")
	c.Header("X-Accel-Buffering", "no")
	if c.headersOnly() {
		stream.Close()
		h.streams.close(user)
		return nil
	}
	ctx, stop := h.streamContext(c)
	c.streamReply(stop, func(write func([]byte) error) {
		defer h.streams.close(user)
		defer stream.Close()
		defer stop()
		// An id with no data sets where the client resumes, even before any tweet.
		frame := fmt.Appendf(nil, "retry: 1000\nid: %s\n\n", stream.PollID())
		for frame != nil && write(frame) == nil {
			frame = nextFrame(ctx, stream)
		}
	})
	return nil
}

// nextFrame waits for an event or a heartbeat, and returns nil at the stream's end.
//
// The runtime halves a waiting goroutine's stack only if under a quarter of it is in use. The functions
// that wait therefore leave their large variables to others, which saves 8 KB for each open stream.
func nextFrame(ctx context.Context, stream *timeline.Stream) []byte {
	wait, cancel := context.WithTimeout(ctx, heartbeat)
	defer cancel()
	event, err := stream.Next(wait)
	if err != nil {
		if wait.Err() == nil || ctx.Err() != nil {
			return nil
		}
		return fmt.Appendf(nil, ": idle\nid: %s\n\n", stream.PollID())
	}
	return eventFrame(&event)
}

// eventFrame encodes a server-sent event, or returns nil if it cannot.
func eventFrame(event *timeline.Event) []byte {
	var subject any = event.Tweet
	switch event.Type {
	case timeline.EventDelete:
		subject = map[string]any{"id": event.Tweet.ID}
	case timeline.EventNotification:
		subject = event.Notification
	}
	data, err := json.Marshal(subject) // one line, whatever the text holds
	if err != nil {
		return nil
	}
	return fmt.Appendf(nil, "event: %s\nid: %s\ndata: %s\n\n", event.Type, event.PollID, data)
}

// streamContext returns a context that ends when the caller's token expires or the server drains.
func (h *handlers) streamContext(c *call) (context.Context, context.CancelFunc) {
	if c.caller.User == "" {
		return context.WithCancel(h.Serving)
	}
	return context.WithTimeout(h.Serving, c.caller.Expires.Sub(h.Now()))
}

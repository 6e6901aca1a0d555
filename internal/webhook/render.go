package webhook

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline"
)

// id returns a message's webhook-id. It depends on the event alone, so a change that
// a restored database queues again keeps its id.
func (m message) id(webhook string) string {
	sum := sha256.Sum256([]byte(toJSON([]any{webhook, m.event, m.origin, m.at, m.subject})))
	return fmt.Sprintf("msg_%x", sum[:16])
}

// render returns a message's body, or nil if what it tells of is gone or hidden by now.
func (s *Service) render(ctx context.Context, m message) ([]byte, error) {
	data, err := s.dataOf(ctx, m)
	if err != nil || data == nil {
		return nil, err
	}
	return json.Marshal(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      any       `json:"data"`
	}{m.event, timeOf(m.at), data})
}

func (s *Service) dataOf(ctx context.Context, m message) (any, error) {
	switch m.event {
	case timeline.TweetCreated, timeline.TweetUpdated:
		tweet, err := s.opts.Timelines.Get(ctx, m.subject)
		if errors.Is(err, fault.NotFound) {
			return nil, nil
		}
		return tweet, err
	case timeline.TweetDeleted:
		return map[string]string{"id": m.subject}, nil
	case timeline.UserErased:
		return map[string]string{"id": m.user}, nil
	case timeline.NotificationCreated:
		n, err := s.opts.Timelines.NotificationOf(ctx, timeline.Change{ID: m.subject, UserID: m.user})
		if n == nil {
			return nil, err
		}
		return struct {
			UserID string `json:"user_id"`
			*timeline.Notification
		}{m.user, n}, nil
	case trendRising:
		var b burst
		if err := json.Unmarshal([]byte(m.subject), &b); err != nil {
			return nil, err
		}
		if blocked, err := s.opts.Engine.Blocked(ctx, b.Category); err != nil || slices.Contains(blocked, b.Key) {
			return nil, err
		}
		return b, nil
	}
	return nil, fmt.Errorf("a message of the type %q needs a newer release", m.event)
}

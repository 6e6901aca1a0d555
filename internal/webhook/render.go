package webhook

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/webhook/outbox"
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
	case outbox.TweetCreated, outbox.TweetUpdated:
		tweet, err := s.opts.Timelines.Get(ctx, m.subject)
		if errors.Is(err, fault.NotFound) {
			return nil, nil
		}
		return tweet, err
	case outbox.TweetDeleted:
		return map[string]string{"id": m.subject}, nil
	case outbox.UserErased:
		return map[string]string{"id": m.user}, nil
	case outbox.NotificationCreated:
		return s.outbox.Notification(ctx, outbox.Change{ID: m.subject, UserID: m.user})
	case trendRising:
		return s.burstData(ctx, m)
	}
	return nil, fmt.Errorf("a message of the type %q needs a newer release", m.event)
}

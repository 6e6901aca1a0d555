package timeline

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	outboxConsumer = "outbox"
	outboxInterval = 500 * time.Millisecond
	// These bound a batch. Where writes wait for it, it is smaller.
	outboxChanges          = 1 << 13
	outboxChangesOneWriter = 1 << 10
)

// The types of Change.
const (
	TweetCreated        = "tweet.created"
	TweetUpdated        = "tweet.updated"
	TweetDeleted        = "tweet.deleted"
	NotificationCreated = "notification.created"
	UserErased          = "user.erased"
)

// Change is something that has been committed, as Options.Outbox gets it. It holds no text.
type Change struct {
	Type string
	// Seq numbers the changes in the order of their commits, with gaps.
	Seq  int64
	Time time.Time
	// ID is the tweet's id, or the notification's key.
	ID string
	// UserID is the user who is notified or erased.
	UserID string
}

// errNoOutbox stops a service without an Outbox from passing over what a server's webhooks need.
var errNoOutbox = errors.New("the changes are left for a service with an Outbox")

func (s *Service) newOutbox() *changelog.Consumer {
	limit := outboxChanges
	if s.db.OneWriter() {
		limit = outboxChangesOneWriter
	}
	return s.log.NewConsumer(outboxConsumer, limit, s.prepareOutbox)
}

func (s *Service) prepareOutbox(ctx context.Context, entries []changelog.Entry) (int, func(*store.Tx) error, error) {
	var changes []Change
	for _, e := range entries {
		if c := publicChange(e); c.Type != "" {
			changes = append(changes, c)
		}
	}
	if s.opts.Outbox == nil && len(changes) > 0 {
		if wanted, err := s.db.HasWebhooks(ctx); err != nil {
			return 0, nil, err
		} else if wanted {
			return 0, nil, errNoOutbox
		}
	}
	return len(entries), func(tx *store.Tx) error {
		if s.opts.Outbox == nil || len(changes) == 0 {
			return nil
		}
		inner, err := tx.SQL(ctx)
		if err != nil {
			return err
		}
		return s.opts.Outbox(ctx, inner, changes)
	}, nil
}

// publicChange returns a Change without a Type for an entry that the outbox does not get.
func publicChange(e changelog.Entry) Change {
	c := Change{Seq: e.Seq, Time: time.UnixMilli(e.At).UTC(), ID: strconv.FormatInt(e.Tweet, 10)}
	switch {
	case e.Kind == changelog.Posted:
		c.Type = TweetCreated
	case e.Kind == changelog.Edited:
		c.Type = TweetUpdated
	case e.Kind == changelog.Removed && e.Other != changelog.ByImport:
		c.Type = TweetDeleted
	case e.Kind == changelog.Notified:
		c.Type, c.UserID = NotificationCreated, e.User
	case e.Kind == changelog.Erased && !store.IsGroup(e.User):
		c.Type, c.UserID, c.ID = UserErased, e.User, ""
	}
	return c
}

// FlushOutbox returns once Options.Outbox has had every change made before the call. It does
// the work itself, even with NoWorker.
func (s *Service) FlushOutbox(ctx context.Context) error {
	head, err := s.log.Refresh(ctx)
	if err != nil {
		return err
	}
	if err := s.outbox.CatchUp(ctx, head); !errors.Is(err, errNoOutbox) {
		return err
	}
	return nil
}

// NotificationOf returns the notification that a Change of the type NotificationCreated names, as its
// user now sees it. It returns nil if a stream would not send it, as when it is hidden or has been taken back.
func (s *Service) NotificationOf(ctx context.Context, c Change) (*Notification, error) {
	key, _ := strconv.ParseInt(c.ID, 10, 64) // No notification has the key 0.
	n, err := s.feeds.News(ctx, c.UserID, key)
	if n == nil {
		return nil, err
	}
	return new(publicNotification(n)), nil
}

package timeline

import (
	"context"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/webhook/outbox"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	outboxName     = "outbox"
	outboxInterval = 500 * time.Millisecond
	// These bound the changes of one batch. The bound is lower on SQLite, where every write waits for the
	// batch.
	outboxChanges          = 1 << 13
	outboxChangesOneWriter = 1 << 10
)

// outboxConsumer hands the change log to the server's webhooks.
type outboxConsumer struct {
	*changelog.Consumer
	db  *store.DB
	log *changelog.Log
	// enqueue is nil except in the server.
	enqueue atomic.Pointer[outbox.Enqueue]
}

// OpenOutbox is how the Trendline server feeds its webhooks. Other programs cannot make its
// argument, and it is no part of the library's promise.
func OpenOutbox(s *Service, enqueue outbox.Enqueue) outbox.Source {
	s.outbox.enqueue.Store(&enqueue)
	return outbox.Source{Flush: s.outbox.flush, Notification: s.notificationData, Run: func(life context.Context) {
		s.outbox.Run(life, true, outboxInterval, func(err error) { s.opts.Logger.Warn("the webhooks' outbox is held up", "error", err) })
	}}
}

func (s *Service) newOutbox() *outboxConsumer {
	o, limit := &outboxConsumer{db: s.db, log: s.log}, outboxChanges
	if s.db.OneWriter() {
		limit = outboxChangesOneWriter
	}
	o.Consumer = s.log.NewConsumer(outboxName, limit, o.prepare)
	return o
}

// flush brings the consumer to the head of the log. If no webhook needs the changes, it skips them unread,
// with one write. If a webhook needs them and this program is not the server, it leaves them for the server.
func (o *outboxConsumer) flush(ctx context.Context) error {
	head, err := o.log.Refresh(ctx)
	if err != nil {
		return err
	}
	if done, err := o.Position(ctx, head); err != nil || done >= head.Seq {
		return err
	}
	// The head was read first, so a webhook that this misses was created after all that is skipped.
	switch needed, err := o.db.WebhooksNeedChanges(ctx); {
	case err != nil:
		return err
	case !needed:
		return o.db.Write(ctx, func(tx *store.Tx) error { return tx.SkipTo(ctx, outboxName, head) })
	case o.enqueue.Load() == nil:
		return nil
	}
	return o.CatchUp(ctx, head)
}

func (o *outboxConsumer) prepare(ctx context.Context, entries []changelog.Entry) (int, func(*store.Tx) error, error) {
	var changes []outbox.Change
	for _, e := range entries {
		if c := outboxChange(e); c.Type != "" {
			changes = append(changes, c)
		}
	}
	return len(entries), func(tx *store.Tx) error {
		if len(changes) == 0 {
			return nil
		}
		inner, err := tx.SQL(ctx)
		if err != nil {
			return err
		}
		return (*o.enqueue.Load())(ctx, inner, changes)
	}, nil
}

// outboxChange returns a change without a Type for an entry that no webhook gets.
func outboxChange(e changelog.Entry) outbox.Change {
	c := outbox.Change{Seq: e.Seq, Time: time.UnixMilli(e.At).UTC(), ID: strconv.FormatInt(e.Tweet, 10)}
	switch {
	case e.Kind == changelog.Posted:
		c.Type = outbox.TweetCreated
	case e.Kind == changelog.Edited:
		c.Type = outbox.TweetUpdated
	case e.Kind == changelog.Removed && e.Other != changelog.ByImport:
		c.Type = outbox.TweetDeleted
	case e.Kind == changelog.Notified:
		c.Type, c.UserID = outbox.NotificationCreated, e.User
	case e.Kind == changelog.Erased && !store.IsGroup(e.User):
		c.Type, c.UserID, c.ID = outbox.UserErased, e.User, ""
	}
	return c
}

func (s *Service) notificationData(ctx context.Context, c outbox.Change) (any, error) {
	key, _ := strconv.ParseInt(c.ID, 10, 64) // No notification has the key 0.
	n, err := s.feeds.News(ctx, c.UserID, key)
	if n == nil {
		return nil, err
	}
	return struct {
		UserID string `json:"user_id"`
		Notification
	}{c.UserID, publicNotification(n)}, nil
}

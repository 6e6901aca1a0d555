package notify

import (
	"context"
	"time"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	consumerName = "notifications"
	// These bound the changes of one batch. The bound is lower on SQLite, where every write waits for the
	// batch.
	batchChanges          = 1 << 13
	batchChangesOneWriter = 1 << 10
	// lifetime is how long a notification is kept after its first act.
	lifetime = 90 * 24 * time.Hour
	// deleteStep bounds the notifications, and the acts, that one transaction deletes.
	deleteStep = 1000
)

// Notifier keeps the notifications of a database. Its Consumer keeps them in step with the change log.
type Notifier struct {
	*changelog.Consumer
	db *store.DB
}

// New returns a notifier, which does nothing until its Consumer runs.
func New(db *store.DB, log *changelog.Log) *Notifier {
	limit := batchChanges
	if db.OneWriter() {
		limit = batchChangesOneWriter
	}
	return &Notifier{db: db, Consumer: log.NewConsumer(consumerName, limit, func(ctx context.Context, changes []changelog.Entry) (int, func(*store.Tx) error, error) {
		return len(changes), func(tx *store.Tx) error { return apply(ctx, tx, changes) }, nil
	})}
}

// MarkRead marks a user's notifications as read, up to a number. However high the number is, future
// notifications stay unread.
func (n *Notifier) MarkRead(ctx context.Context, user string, upTo int64) error {
	newest, err := n.db.Notifications(ctx, user, span.Top, 0, 1)
	if err != nil || len(newest) == 0 {
		return err
	}
	return n.db.Write(ctx, func(tx *store.Tx) error { return tx.RaiseReadSeq(ctx, user, min(upTo, newest[0].Seq)) })
}

// Sweep deletes the notifications that have outlived lifetime.
func (n *Notifier) Sweep(ctx context.Context, now time.Time) error {
	return n.delete(ctx, func() ([]store.Notification, error) {
		return n.db.NotificationsUntil(ctx, now.Add(-lifetime), deleteStep)
	})
}

// Erase deletes a user's notifications. The consumer must have passed the last act that concerns the user.
func (n *Notifier) Erase(ctx context.Context, user string) error {
	if err := n.delete(ctx, func() ([]store.Notification, error) { return n.db.NotificationsOf(ctx, user, deleteStep) }); err != nil {
		return err
	}
	return n.db.Write(ctx, func(tx *store.Tx) error { return tx.DeleteReadSeq(ctx, user) })
}

// delete deletes what find returns, in steps, until it returns nothing.
func (n *Notifier) delete(ctx context.Context, find func() ([]store.Notification, error)) error {
	for {
		found, err := find()
		if err != nil || len(found) == 0 {
			return err
		}
		keys := make([]store.NotificationKey, len(found))
		for i, notification := range found {
			keys[i] = notification.Key()
		}
		err = n.db.Write(ctx, func(tx *store.Tx) error {
			if err := tx.HoldConsumer(ctx, consumerName); err != nil {
				return err
			}
			acts, err := tx.ActsOf(ctx, keys, deleteStep)
			if err == nil {
				err = tx.DeleteActs(ctx, acts)
			}
			if err != nil || len(acts) == deleteStep {
				return err
			}
			return tx.DeleteNotifications(ctx, keys)
		})
		if err != nil {
			return err
		}
	}
}

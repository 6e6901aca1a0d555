package outbox

import (
	"context"
	"database/sql"
	"time"
)

// The types of Change.
const (
	TweetCreated        = "tweet.created"
	TweetUpdated        = "tweet.updated"
	TweetDeleted        = "tweet.deleted"
	NotificationCreated = "notification.created"
	UserErased          = "user.erased"
)

// Change is something that the timelines have committed. It holds no text. An import makes none.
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

// Enqueue gets each change once, in order and in batches. It runs inside the transaction that
// records how far it has got, and after an error it gets the same changes again.
type Enqueue func(context.Context, *sql.Tx, []Change) error

// Source is the timelines' side of the outbox.
type Source struct {
	// Run passes on changes soon after their commits, until its context ends.
	Run func(context.Context)
	// Flush returns once every change made before the call has been passed on, or skipped because no webhook wants any.
	Flush func(context.Context) error
	// Notification returns the data of a change of the type NotificationCreated, as its user sees it now.
	// It returns nil if a stream would not send the notification, as when it is hidden or has been taken back.
	Notification func(context.Context, Change) (any, error)
}

package timeline

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/store"
)

// NotificationType says what somebody did.
type NotificationType string

// The types of notification. Likes and retweets of one tweet, and follows, are grouped over at most 12 hours.
const (
	NotificationLike    NotificationType = "like"
	NotificationRetweet NotificationType = "retweet"
	NotificationFollow  NotificationType = "follow"
	NotificationRequest NotificationType = "request"
	NotificationReply   NotificationType = "reply"
	NotificationQuote   NotificationType = "quote"
	NotificationMention NotificationType = "mention"
)

var notificationTypes = map[store.ActType]NotificationType{
	store.ActLike: NotificationLike, store.ActRetweet: NotificationRetweet, store.ActFollow: NotificationFollow, store.ActRequest: NotificationRequest,
	store.ActReply: NotificationReply, store.ActQuote: NotificationQuote, store.ActMention: NotificationMention,
}

// Notification tells a user of what one or more others did.
type Notification struct {
	// ID identifies the newest act, such as the latest like, and is what MarkRead takes. Key identifies the
	// notification, and stays the same when more actors join it.
	ID   string           `json:"id"`
	Key  string           `json:"key"`
	Type NotificationType `json:"type"`
	// Tweet is the one that was liked or retweeted, or else the reply, the quote or the
	// one with the mention. It is nil for a follow or a request.
	Tweet *Tweet `json:"tweet"`
	// Actors are the newest three whom the user has not hidden. ActorCount counts all.
	Actors     []string `json:"actors"`
	ActorCount int64    `json:"actor_count"`
	// CreatedAt is the time of the newest act.
	CreatedAt time.Time `json:"created_at"`
	Read      bool      `json:"read"`
}

// Inbox is a page of notifications, the one with the newest act first.
type Inbox struct {
	Notifications []Notification
	// Unread counts the unread notifications on all pages, up to 100.
	Unread int
	// NextCursor is empty at the end.
	NextCursor string
}

// Notifications returns a page of a user's notifications of the last 90 days. An act shows
// within two seconds, or after Sync. Nobody is notified of their own acts, or by an import.
func (s *Service) Notifications(ctx context.Context, userID string, q Query) (Inbox, error) {
	return asOwner(s, userID, func() (Inbox, error) { return publicInbox(s.feeds.Notifications(ctx, userID, q.inner())) })
}

func publicInbox(page feed.Inbox, err error) (Inbox, error) {
	if err != nil {
		return Inbox{}, err
	}
	in := Inbox{Notifications: make([]Notification, len(page.Notifications)), Unread: page.Unread, NextCursor: page.NextCursor}
	for i, n := range page.Notifications {
		in.Notifications[i] = publicNotification(n)
	}
	return in, nil
}

func publicNotification(n *feed.Notification) Notification {
	public := Notification{ID: strconv.FormatInt(n.Seq, 10), Key: strconv.FormatInt(n.ID, 10), Type: notificationTypes[n.Type],
		Actors: n.Names, ActorCount: n.Actors, CreatedAt: time.UnixMilli(n.At).UTC(), Read: n.Read}
	if n.Item != nil {
		public.Tweet = new(publicItem(n.Item))
	}
	return public
}

// MarkRead marks as read the notification whose ID is upTo, and all older ones. With "" it marks all that
// exist now. A notification that gains an actor becomes unread again.
func (s *Service) MarkRead(ctx context.Context, userID, upTo string) error {
	seq, err := strconv.ParseUint(cmp.Or(upTo, strconv.Itoa(math.MaxInt64)), 10, 63)
	if err != nil {
		return fault.Invalid.New("up_to: %.40q is not the id of a notification", upTo)
	}
	if err := check.User(userID); err != nil {
		return err
	}
	if err := s.writer.CheckActive(ctx, userID); err != nil {
		return err
	}
	return s.notifier.MarkRead(ctx, userID, int64(seq))
}

package feed

import "context"

// IsNews reports whether a notification is worth sending to a stream or a webhook. A nil notification, which
// stands for a hidden one, is not. Neither is one that was read and has since gained only actors whom its
// user hides.
func (n *Notification) IsNews() bool { return n != nil && (n.seenSeq == n.Seq || !n.Read) }

// News returns one of a user's notifications, or nil unless it IsNews.
func (f *Feeds) News(ctx context.Context, user string, id int64) (*Notification, error) {
	if _, err := f.Log.Refresh(ctx); err != nil {
		return nil, err
	}
	found, err := f.NotificationsByID(ctx, Viewer{ID: user, Mutes: true}, []int64{id})
	if err != nil || !found[id].IsNews() {
		return nil, err
	}
	return found[id], nil
}

package feed

import "context"

// IsNews reports false for a notification that is hidden, and so nil, or has been read and gained only hidden actors.
func (n *Notification) IsNews() bool { return n != nil && (n.Seen == n.Seq || !n.Read) }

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

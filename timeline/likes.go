package timeline

import (
	"context"

	"github.com/trendline/trendline/timeline/internal/store"
)

// Like makes a user like a tweet, or its original if it is a retweet. emoji is one emoji, or
// "". A user has one like on a tweet, so liking it again only changes the emoji.
func (s *Service) Like(ctx context.Context, userID, ref, emoji string) error {
	return s.mark(ctx, store.Like, MarkRow{UserID: userID, Tweet: ref, Emoji: emoji}, true)
}

// Unlike undoes Like. It succeeds even if the tweet is gone or hidden.
func (s *Service) Unlike(ctx context.Context, userID, ref string) error {
	return s.mark(ctx, store.Like, MarkRow{UserID: userID, Tweet: ref}, false)
}

// Bookmark saves a tweet for a user, or its original if it is a retweet. Nobody else learns of it.
func (s *Service) Bookmark(ctx context.Context, userID, ref string) error {
	return s.mark(ctx, store.Bookmark, MarkRow{UserID: userID, Tweet: ref}, true)
}

// Unbookmark undoes Bookmark.
func (s *Service) Unbookmark(ctx context.Context, userID, ref string) error {
	return s.mark(ctx, store.Bookmark, MarkRow{UserID: userID, Tweet: ref}, false)
}

func (s *Service) mark(ctx context.Context, k store.MarkKind, row MarkRow, on bool) error {
	m, err := row.marking(k, s.opts.now())
	if err != nil {
		return err
	}
	m.On = on
	return s.writer.Mark(ctx, m)
}

// Likers returns a page of the users who have liked a tweet, the most recent first.
func (s *Service) Likers(ctx context.Context, ref string, q Query) (Users, error) {
	return asViewer(s, func(viewer string) (Users, error) {
		return publicUsers(s.feeds.Likers(ctx, viewer, ref, q.inner()))
	})
}

// Likes returns a page of the tweets that a user has liked, the most recently liked first.
func (s *Service) Likes(ctx context.Context, userID string, q Query) (Page, error) {
	return asViewer(s, func(viewer string) (Page, error) {
		return q.page(s.feeds.Marked(ctx, viewer, userID, store.Like, q.inner()))
	})
}

// Bookmarks returns a page of the tweets that a user has bookmarked, the most recently bookmarked first.
func (s *Service) Bookmarks(ctx context.Context, userID string, q Query) (Page, error) {
	return asOwner(s, userID, func() (Page, error) {
		return q.page(s.feeds.Marked(ctx, userID, userID, store.Bookmark, q.inner()))
	})
}

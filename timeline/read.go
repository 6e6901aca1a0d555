package timeline

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// Home returns a page of a user's own tweets, those of everyone followed, of the user's groups and
// of followed hashtags. A reply is there only if the user follows, or is, both authors.
//
// It reflects every write that was acknowledged before the call, on any instance,
// whatever state Redis is in and however far fan-out has got.
func (s *Service) Home(ctx context.Context, userID string, q Query) (Page, error) {
	return q.page(s.feeds.Home(ctx, userID, q.inner()))
}

// UserTweets returns a page of a user's own tweets, replies and retweets.
func (s *Service) UserTweets(ctx context.Context, userID string, q Query) (Page, error) {
	return asViewer(s, func(viewer string) (Page, error) { return q.page(s.feeds.User(ctx, viewer, userID, q.inner())) })
}

// Search returns a page of the tweets that match every term of text, without
// retweets. A term is a word, a "quoted phrase", a #tag, from:user, -word, two of those
// joined by OR, since:2026-03-19 or until:2026-03-20. A word without accents also finds it with them.
//
// One call checks at most a few thousand candidates. If few of them match, the page
// is short or empty, and its NextCursor goes on from there.
func (s *Service) Search(ctx context.Context, text string, q Query) (Page, error) {
	return asViewer(s, func(viewer string) (Page, error) { return q.page(s.feeds.Search(ctx, viewer, text, q.inner())) })
}

// Get returns the tweet that ref names: an id, or "ext:" and an external id.
func (s *Service) Get(ctx context.Context, ref string) (Tweet, error) {
	tweets, err := s.lookup(ctx, "id", []string{ref})
	if len(tweets) == 0 {
		return Tweet{}, cmp.Or(err, check.NoTweet(ref))
	}
	return tweets[0], nil
}

// GetMany returns up to 200 tweets in the order asked, without the missing.
func (s *Service) GetMany(ctx context.Context, refs []string) ([]Tweet, error) {
	if err := checkIDCount(refs); err != nil {
		return nil, err
	}
	return s.lookup(ctx, "ids", refs)
}

func checkIDCount(ids []string) error {
	if len(ids) > feed.MaxLimit {
		return fault.Invalid.New("ids has %d entries; the limit is %d", len(ids), feed.MaxLimit)
	}
	return nil
}

func (s *Service) lookup(ctx context.Context, field string, refs []string) ([]Tweet, error) {
	return asViewer(s, func(viewer string) ([]Tweet, error) { return publicTweets(s.feeds.Lookup(ctx, viewer, field, refs)) })
}

func publicTweets(items []*tweetcache.Item, err error) ([]Tweet, error) {
	if err != nil {
		return nil, err
	}
	return publicItems(items), nil
}

// Replies returns a page of the direct replies to a tweet, oldest first. They stay
// readable when the tweet is deleted.
func (s *Service) Replies(ctx context.Context, ref string, q Query) (Page, error) {
	return asViewer(s, func(viewer string) (Page, error) { return q.page(s.feeds.Replies(ctx, viewer, ref, q.inner())) })
}

// Thread returns the tweets above a reply in its thread, oldest first, without the deleted ones. It looks at
// the nearest 200. To go further up, call Thread on the first tweet of the result.
func (s *Service) Thread(ctx context.Context, ref string) ([]Tweet, error) {
	return asViewer(s, func(viewer string) ([]Tweet, error) { return publicTweets(s.feeds.Thread(ctx, viewer, ref)) })
}

// Retweeters returns a page of the users who have retweeted a tweet, the most recent first.
func (s *Service) Retweeters(ctx context.Context, ref string, q Query) (Users, error) {
	return asViewer(s, func(viewer string) (Users, error) {
		return publicUsers(s.feeds.Retweeters(ctx, viewer, ref, q.inner()))
	})
}

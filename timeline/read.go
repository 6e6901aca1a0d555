package timeline

import (
	"context"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/feed"
)

// Home returns a page of a user's own tweets and those of everyone followed. It
// reflects every write that was acknowledged before the call, on any instance,
// whatever state Redis is in and however far fan-out has got.
func (s *Service) Home(ctx context.Context, userID string, q Query) (Page, error) {
	return publicPage(s.feeds.Home(ctx, userID, feed.Query(q)))
}

// UserTweets returns a page of a user's own tweets and retweets.
func (s *Service) UserTweets(ctx context.Context, userID string, q Query) (Page, error) {
	return publicPage(s.feeds.User(ctx, userID, feed.Query(q)))
}

// Search returns a page of the tweets that match every term of text, without
// retweets. A term is a word, a "quoted phrase", a #tag, from:user or -word.
//
// One call checks at most a few thousand candidates. If few of them match, the page
// is short or empty, and its NextCursor goes on from there.
func (s *Service) Search(ctx context.Context, text string, q Query) (Page, error) {
	return publicPage(s.feeds.Search(ctx, text, feed.Query(q)))
}

// Get returns the tweet that ref names: an id, or "ext:" and an external id.
func (s *Service) Get(ctx context.Context, ref string) (Tweet, error) {
	items, err := s.feeds.Lookup(ctx, "id", []string{ref})
	if err != nil {
		return Tweet{}, err
	}
	if len(items) == 0 {
		return Tweet{}, check.NoTweet(ref)
	}
	return publicItem(items[0]), nil
}

// GetMany returns up to 200 tweets in the order asked, without the missing.
func (s *Service) GetMany(ctx context.Context, refs []string) ([]Tweet, error) {
	if len(refs) > feed.MaxLimit {
		return nil, fault.Invalid.New("ids has %d entries; the limit is %d", len(refs), feed.MaxLimit)
	}
	items, err := s.feeds.Lookup(ctx, "ids", refs)
	return publicItems(items), err
}

package timeline

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

// Publish stores a tweet, and returns once it is durable. From then on every
// instance shows it. created is false when a tweet with that ExternalID exists,
// in which case that tweet is returned.
func (s *Service) Publish(ctx context.Context, d Draft) (t Tweet, created bool, err error) {
	p, err := d.post(false, s.opts.now())
	if err != nil {
		return Tweet{}, false, err
	}
	if n := hashtag.Length(d.Text); n > s.opts.MaxTweetLength {
		return Tweet{}, false, fault.Invalid.New("text is %d characters long; the limit is %d", n, s.opts.MaxTweetLength)
	}
	return s.post(ctx, p, d.IdempotencyKey)
}

// Retweet shares the tweet that ref names, or its original if that is a retweet.
// created is false when the user has already shared it. Delete undoes it.
func (s *Service) Retweet(ctx context.Context, userID, ref, idempotencyKey string) (t Tweet, created bool, err error) {
	shares, err := check.Reference("id", ref)
	if err = cmp.Or(check.User(userID), err); err != nil {
		return Tweet{}, false, err
	}
	return s.post(ctx, &write.Post{Content: store.Tweet{User: userID}, Shares: shares, SharesText: ref}, idempotencyKey)
}

func (s *Service) post(ctx context.Context, p *write.Post, key string) (Tweet, bool, error) {
	if err := s.writer.Publish(ctx, p, key); err != nil {
		return Tweet{}, false, err
	}
	if p.Stored {
		s.published.Add(1)
	}
	t := publicTweet(p.Result, hashtagsOf(p.Result.Text))
	if p.Created {
		t.RetweetCount = 0 // As in the first answer, if this is a retry.
	}
	if p.Original != nil {
		t.RetweetOf = new(publicTweet(p.Original, hashtagsOf(p.Original.Text)))
	}
	return t, p.Created, nil
}

// Delete hides a tweet and its retweets everywhere, and takes back their counts.
// The row stays in SQL; Erase removes it. If owner is not empty, the tweet must
// be that user's.
func (s *Service) Delete(ctx context.Context, owner, ref string) error {
	return s.writer.Delete(ctx, owner, ref)
}

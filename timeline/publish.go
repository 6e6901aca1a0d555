package timeline

import (
	"cmp"
	"context"
	"errors"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
	"github.com/trendline/trendline/timeline/internal/write"
)

// Publish stores a tweet, and returns once it is durable. From then on every
// instance shows it. created is false when a tweet with that ExternalID exists,
// in which case that tweet is returned.
func (s *Service) Publish(ctx context.Context, d Draft) (t Tweet, created bool, err error) {
	p, err := d.post(false, s.opts.now())
	if err == nil {
		err = checkLength(d.Text, s.opts.MaxTweetLength)
	}
	if err == nil {
		err = cmp.Or(s.checkTarget(ctx, p, "reply_to", &p.Parent), s.checkTarget(ctx, p, "quote_of", &p.Quoted))
	}
	if err != nil {
		return Tweet{}, false, err
	}
	return s.post(ctx, p, d.IdempotencyKey)
}

// checkTarget checks that a post's author may reply to a tweet, or quote it. If the author may not, it only
// sets the post's Objection. The writer must still get the post, which may be a retry of one that was stored.
func (s *Service) checkTarget(ctx context.Context, p *write.Post, field string, target *write.Target) error {
	if target.Text == "" {
		return nil
	}
	switch it, err := s.feeds.Find(ctx, p.Content.User, field, target.Text); {
	case errors.Is(err, fault.NotFound):
		p.Objection = fault.At(err, "%s", field)
	case err != nil:
		return err
	case target == &p.Quoted && !privacy.Public(it.Shown().Gates):
		p.Objection = fault.At(write.ErrNotPublic, "%s", field)
	default:
		target.Reference = store.Reference{ID: it.Shown().ID}
	}
	return nil
}

// Retweet shares the tweet that ref names, or its original if that is a retweet. It must
// be public. created is false when the user has already shared it. Delete undoes it.
func (s *Service) Retweet(ctx context.Context, userID, ref, idempotencyKey string) (t Tweet, created bool, err error) {
	shares, err := targetOf("id", ref)
	if err = cmp.Or(check.User(userID), err); err != nil {
		return Tweet{}, false, err
	}
	t, created, err = s.post(ctx, &write.Post{Content: store.Tweet{User: userID}, Retweeted: shares}, idempotencyKey)
	if errors.Is(err, write.ErrViaRetweet) {
		var it *tweetcache.Item
		it, err = s.feeds.Find(ctx, "", "id", ref)
		if err == nil && !privacy.Public(it.Gates) {
			err = s.unlessHidden(ctx, userID, ref, nil)
		}
		if err != nil {
			return Tweet{}, false, err
		}
		t, created, err = s.post(ctx, &write.Post{Content: store.Tweet{User: userID}, Retweeted: shares, ViaRetweet: true}, idempotencyKey)
	}
	if errors.Is(err, write.ErrNotPublic) {
		err = s.unlessHidden(ctx, userID, ref, err)
	}
	return t, created, err
}

// unlessHidden returns a refusal, unless it would tell a user of a tweet that the user cannot see.
func (s *Service) unlessHidden(ctx context.Context, user, ref string, refusal error) error {
	_, err := s.feeds.Find(ctx, user, "id", ref)
	return cmp.Or(err, refusal)
}

func (s *Service) post(ctx context.Context, p *write.Post, key string) (Tweet, bool, error) {
	if err := s.writer.Publish(ctx, p, key); err != nil {
		return Tweet{}, false, err
	}
	if p.Stored {
		s.published.Add(1)
	}
	t, err := s.posted(ctx, p)
	if p.Created {
		t.RetweetCount = 0 // A retry must get the count that the first answer had.
	}
	return t, p.Created && err == nil, err
}

// posted returns a post's tweet, as its author sees it.
func (s *Service) posted(ctx context.Context, p *write.Post) (Tweet, error) {
	if p.Stored && p.Original == nil && p.Result.QuoteOf == 0 { // A new tweet that embeds no other needs only its author loaded.
		t := storedTweet(p.Result, hashtagsOf(p.Result.Text), entitiesOf(p.Result))
		author, err := s.feeds.Author(ctx, p.Result.User, p.ProfileVersion)
		t.Author, t.Viewer = publicAuthor(author), &TweetState{}
		return t, err
	}
	it, err := s.feeds.Posted(ctx, p.Content.User, p.Result, p.Original, !p.Stored)
	if it == nil {
		return Tweet{}, cmp.Or(err, check.NoTweet(p.Retweeted.Text))
	}
	return publicItem(it), nil
}

// Delete hides a tweet and its retweets everywhere, and takes back their counts. The tweet's replies stay.
// Its row also stays in SQL, until Erase removes it. If owner is not empty, the tweet must be that user's;
// with "" it may be anyone's, whoever the viewer is. A suspended owner or viewer is refused.
func (s *Service) Delete(ctx context.Context, owner, ref string) error {
	if err := cmp.Or(s.viewerErr, s.writer.CheckActive(ctx, cmp.Or(owner, s.viewer))); err != nil {
		return err
	}
	err := s.writer.Delete(ctx, owner, ref)
	if errors.Is(err, fault.Forbidden) {
		return s.unlessHidden(ctx, owner, ref, err)
	}
	return err
}

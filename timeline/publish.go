package timeline

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
)

// Draft is a tweet to publish. It needs UserID, and Text or Media.
type Draft struct {
	UserID string
	Text   string
	Media  []Media
	// Metadata is any JSON object of up to 4 KiB.
	Metadata json.RawMessage
	// ExternalID is the caller's own name for the tweet. One live tweet has it.
	ExternalID string
	// CreatedAt backfills history. Zero means now.
	CreatedAt time.Time
	// IdempotencyKey makes a retry within 24 hours return the first result. All
	// callers share one space of keys.
	IdempotencyKey string
}

// Publish stores a tweet, and returns once it is durable. From then on every
// instance shows it. created is false when a tweet with that ExternalID exists,
// in which case that tweet is returned.
func (s *Service) Publish(ctx context.Context, d Draft) (t Tweet, created bool, err error) {
	r, err := newRecord(d, false, s.opts.Now())
	if err != nil {
		return Tweet{}, false, err
	}
	if n := hashtag.Length(d.Text); n > s.opts.MaxTweetLength {
		return Tweet{}, false, fault.Invalid.New("text is %d characters long; the limit is %d", n, s.opts.MaxTweetLength)
	}
	return s.post(ctx, newPost(r, d.CreatedAt), d.IdempotencyKey)
}

// Retweet shares the tweet that ref names, or its original if that is a retweet.
// created is false when the user has already shared it. Delete undoes it.
func (s *Service) Retweet(ctx context.Context, userID, ref, idempotencyKey string) (t Tweet, created bool, err error) {
	p := newPost(record{user: userID}, time.Time{})
	p.shares, err = parseReference("id", ref)
	if err = cmp.Or(checkUser(userID), err); err != nil {
		return Tweet{}, false, err
	}
	p.sharesText = ref
	return s.post(ctx, p, idempotencyKey)
}

func (s *Service) post(ctx context.Context, p *post, key string) (Tweet, bool, error) {
	if err := p.setKey(key); err != nil {
		return Tweet{}, false, err
	}
	if err := s.writer.submit(&request{ctx: ctx, post: p}); err != nil {
		return Tweet{}, false, err
	}
	if p.refusal != nil {
		return Tweet{}, false, p.refusal
	}
	if p.stored {
		s.counts.published.Add(1)
	}
	t := p.result.tweet()
	if p.created {
		t.RetweetCount = 0 // As in the first answer, if this is a retry.
	}
	if p.resultOf != nil {
		t.RetweetOf = new(p.resultOf.tweet())
	}
	return t, p.created, nil
}

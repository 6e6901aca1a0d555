package timeline

import (
	"context"
	"math"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/engagement"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/rank"
)

// ForYouWeights says how much each reason counts in ForYou and Suggestions. Only their
// ratios matter, and 0 turns a reason off.
type ForYouWeights struct {
	// Following is for a tweet from the reader's home. The default is 0.1.
	Following float64
	// Network is for a tweet that people whom the reader follows have liked or retweeted. The default is 0.2.
	Network float64
	// Similar is for a tweet that like-minded users have written, liked or retweeted. The default is 1.
	Similar float64
	// Hashtag is for a tweet with a hashtag that the reader follows. The default is 0.05.
	Hashtag float64
	// Popular is for every tweet. The default is 0.001.
	Popular float64
}

// maxWeight keeps scores far from the limits of floating point.
const maxWeight = 1e6

// inner returns the weights in the form that the package rank takes. A nil w gives the defaults.
func (w *ForYouWeights) inner() rank.Weights {
	if w == nil {
		w = &ForYouWeights{Following: 0.1, Network: 0.2, Similar: 1, Hashtag: 0.05, Popular: 0.001}
	}
	return rank.Weights{rank.Following: w.Following, rank.Network: w.Network, rank.Similar: w.Similar, rank.Hashtag: w.Hashtag, rank.Popular: w.Popular}
}

func (w *ForYouWeights) check() error {
	for reason, weight := range w.inner() {
		if math.IsNaN(weight) || weight < 0 || weight > maxWeight {
			return fault.Invalid.New("the For-you weight %q must be from 0 to %.0f", rank.Reason(reason), maxWeight)
		}
	}
	return nil
}

func (s *instance) newDiscovery() *feed.Discovery {
	return &feed.Discovery{Feeds: s.feeds, Engagement: engagement.New(s.db, s.log, s.opts.now), Weights: s.opts.ForYou.inner(), Now: s.opts.now}
}

// ForYou returns a page of a user's ranked feed, which holds up to 200 tweets of the last 7 days, each with
// its Reason. No tweet comes twice, and none is one that the user wrote, liked or retweeted. The feed is
// always read as that user.
//
// The first page fixes the order, and its cursor carries that to any instance. Each page
// leaves out what the user may not see when it is read. The ranking may be up to a minute
// behind others' likes and retweets, unless Sync is called.
func (s *Service) ForYou(ctx context.Context, userID string, q Query) (Page, error) {
	return asOwner(s, userID, func() (Page, error) { return q.page(s.discovery.ForYou(ctx, userID, q.inner())) })
}

// Suggestion is an account to follow.
type Suggestion struct {
	ID string `json:"id"`
	// Reason is "friends_of_friends", "engaged", "similar", "network", "hashtag" or "popular".
	Reason string `json:"reason"`
}

// Suggestions returns up to limit accounts for a user to follow, the best first. The limit is
// from 1 to 200, and zero means 20. It leaves out those whom the user follows, has asked
// to follow, mutes or blocks, those who block the user, and the suspended.
func (s *Service) Suggestions(ctx context.Context, userID string, limit int) ([]Suggestion, error) {
	return asOwner(s, userID, func() ([]Suggestion, error) {
		ranked, err := s.discovery.Suggestions(ctx, userID, limit)
		if err != nil {
			return nil, err
		}
		suggestions := make([]Suggestion, len(ranked))
		for i, r := range ranked {
			suggestions[i] = Suggestion{ID: r.Name, Reason: r.Reason.String()}
		}
		return suggestions, nil
	})
}

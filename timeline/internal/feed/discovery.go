package feed

import (
	"context"
	"slices"
	"time"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/engagement"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/rank"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// Discovery serves the ranked reads: For you, and who to follow. It is safe for concurrent use.
type Discovery struct {
	*Feeds
	Engagement *engagement.Index
	Weights    rank.Weights
	Now        func() time.Time
}

// candidates ranks the tweets of a graph, of some hints and of the viewer's followed hashtags. The viewer
// must have a complete Circle.
func (d *Discovery) candidates(ctx context.Context, v Viewer, g *rank.Graph, hints []rank.Hint) ([]rank.Candidate, error) {
	tagged, err := d.tagHints(ctx, v, g)
	if err != nil {
		return nil, err
	}
	r := rank.Reader{Key: uint64(v.Circle.Self), Hints: slices.Concat(hints, tagged)}
	if r.Similar, err = d.visiblePeers(ctx, v, g.Similar(r.Key)); err != nil {
		return nil, err
	}
	if r.Followed, err = d.visiblePeers(ctx, v, g.Followed(r.Key, v.Circle.Followed.Keys())); err != nil {
		return nil, err
	}
	return g.Rank(r, d.Weights), nil
}

// visiblePeers keeps the peers whose own tweets the viewer would see in a feed, so that no recommendation
// rests on a retweet that is hidden from the viewer.
func (d *Discovery) visiblePeers(ctx context.Context, v Viewer, peers []rank.Peer) ([]rank.Peer, error) {
	accounts, err := d.Accounts.Get(ctx, namesOf(peers))
	kept := peers[:0]
	for i, a := range accounts {
		if v.Circle.Sees(a.Gate(), nil) && !v.Circle.Mutes(a.Hash) {
			kept = append(kept, peers[i])
		}
	}
	return kept, err
}

func namesOf(peers []rank.Peer) []string {
	names := make([]string, len(peers))
	for i, p := range peers {
		names[i] = p.Name
	}
	return names
}

// recommendable returns the first cursor.MaxRanked candidates that may be recommended to a viewer.
//
// A tweet that is not public is kept only if it came from the viewer's home. Its reason is then Following,
// because any other reason could reveal its hidden retweets.
func (d *Discovery) recommendable(ctx context.Context, v Viewer, ranked []rank.Candidate) ([]rank.Candidate, error) {
	const spare = 8 // Asking for a few more than are lacking mostly saves a round.
	ranked = slices.DeleteFunc(ranked, func(c rank.Candidate) bool {
		author := changelog.UserHash(c.Author.Key)
		return !v.Circle.Knows(author) || v.Circle.Mutes(author) // The filter would leave these out too, but only after loading them.
	})
	kept := ranked[:0]
	for len(ranked) > 0 && len(kept) < cursor.MaxRanked {
		step := ranked[:min(len(ranked), cursor.MaxRanked-len(kept)+spare)]
		ids := make([]int64, len(step))
		for i, c := range step {
			ids[i] = c.ID
		}
		items, err := d.eligible(ctx, v, ids)
		if err != nil {
			return nil, err
		}
		for _, c := range step {
			if len(items) == 0 || items[0].ID != c.ID {
				continue
			}
			if privacy.Public(items[0].Gates) {
				kept = append(kept, c)
			} else if c.Reason = rank.Following; c.Hint == rank.Following {
				kept = append(kept, c)
			}
			items = items[1:]
		}
		ranked = ranked[len(step):]
	}
	return kept[:min(len(kept), cursor.MaxRanked)], nil
}

// eligible returns, in order, the tweets among ids that a viewer sees and that are recent enough to
// recommend. It leaves out retweets, and the viewer's own tweets.
func (d *Discovery) eligible(ctx context.Context, v Viewer, ids []int64) ([]*tweetcache.Item, error) {
	now := d.Now()
	// A tweet from further ahead was stamped by a wrong clock, and would not fit in a cursor.
	floor, ceiling := engagement.Floor(now), snowflake.FirstAt(now.Add(24*time.Hour))
	items, err := d.visible(ctx, v, slices.DeleteFunc(ids, func(id int64) bool { return id <= floor || id > ceiling }))
	return slices.DeleteFunc(items, func(it *tweetcache.Item) bool { return it.Of != nil || it.User == v.ID }), err
}

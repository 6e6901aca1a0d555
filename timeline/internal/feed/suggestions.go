package feed

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/rank"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	// Friends of friends come from the first followsEach follows of up to maxFriends of those followed.
	maxFriends  = 30
	followsEach = 200
	// spareSuggestions is how many accounts past the limit are checked, in case some are suspended or gone.
	spareSuggestions = 100
)

// Suggestions returns up to limit accounts for a user to follow, the best first.
func (d *Discovery) Suggestions(ctx context.Context, user string, limit int) ([]rank.Suggestion, error) {
	limit, err := Query{Limit: limit}.Size()
	if err = cmp.Or(check.User(user), err); err != nil {
		return nil, err
	}
	if _, err := d.Log.Refresh(ctx); err != nil {
		return nil, err
	}
	others, err := d.DB.Circle(ctx, user)
	if err != nil {
		return nil, err
	}
	v, requested := Viewer{ID: user, Mutes: true, Circle: new(privacy.NewCircle(user, others))}, changelog.NewUserSet(others[store.Requests])
	unwanted := func(account changelog.UserHash) bool {
		return !v.Circle.Knows(account) || v.Circle.Mutes(account) || v.Circle.Followed.Has(account) || requested.Has(account)
	}

	graph, err := d.Engagement.Graph(ctx)
	if err != nil {
		return nil, err
	}
	tweets, err := d.candidates(ctx, v, graph, nil)
	if err == nil {
		tweets, err = d.recommendable(ctx, v, bestOfEach(tweets, unwanted))
	}
	if err != nil {
		return nil, err
	}
	followedBy, err := d.friendsOfFriends(ctx, v, others[store.Follows])
	if err != nil {
		return nil, err
	}
	ranked := slices.DeleteFunc(graph.Suggest(uint64(v.Circle.Self), tweets, followedBy, d.Weights), func(s rank.Suggestion) bool { return unwanted(changelog.HashUser(s.Name)) })
	return d.active(ctx, ranked[:min(len(ranked), limit+spareSuggestions)], limit)
}

// bestOfEach keeps the first few candidates of each wanted author. Only one is needed, but the first may turn
// out to be hidden.
func bestOfEach(ranked []rank.Candidate, unwanted func(changelog.UserHash) bool) []rank.Candidate {
	const few = 2
	counts := map[uint64]int{}
	return slices.DeleteFunc(ranked, func(c rank.Candidate) bool {
		counts[c.Author.Key]++
		return counts[c.Author.Key] > few || unwanted(changelog.UserHash(c.Author.Key))
	})
}

// friendsOfFriends takes a sample of the users whom a viewer follows, and counts how many of them follow each
// account. The sample is the same at each call, and differs between viewers.
func (d *Discovery) friendsOfFriends(ctx context.Context, v Viewer, follows []string) (map[string]int, error) {
	friends := make([]rank.Peer, len(follows))
	for i, name := range follows {
		friends[i].User = rank.User{Key: uint64(changelog.HashUser(name) ^ v.Circle.Self), Name: name}
	}
	slices.SortFunc(friends, func(a, b rank.Peer) int { return cmp.Compare(a.Key, b.Key) })
	friends, err := d.visiblePeers(ctx, v, friends[:min(len(friends), maxFriends)])
	if err != nil {
		return nil, err
	}
	return d.DB.FollowedBy(ctx, namesOf(friends), followsEach)
}

// active returns the first limit suggestions whose accounts exist and are not suspended. It asks
// SQL, because the graph may still hold a user who has just been erased.
func (d *Discovery) active(ctx context.Context, ranked []rank.Suggestion, limit int) ([]rank.Suggestion, error) {
	names := make([]string, len(ranked))
	for i, s := range ranked {
		names[i] = s.Name
	}
	accounts, err := d.DB.Accounts(ctx, names)
	ranked = slices.DeleteFunc(ranked, func(s rank.Suggestion) bool {
		a, exists := accounts[s.Name]
		return !exists || a.Suspended != 0
	})
	return ranked[:min(len(ranked), limit)], err
}

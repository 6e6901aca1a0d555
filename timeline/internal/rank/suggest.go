package rank

import (
	"cmp"
	"maps"
	"slices"
)

// Suggestion is an account to follow.
type Suggestion struct {
	Name   string
	Reason Reason
	// score is the sum of the terms, of which largest gave the reason.
	score, largest float64
}

// Suggest ranks accounts for a reader, the best first. The caller leaves out those that must not be shown.
//
// tweets are candidates that the reader may see, and each author gets the score of the best of them.
// followedBy says how many of those whom the reader follows follow each account. That count has the
// weight of Network, and the count of the reader's own acts on an account's tweets has that of Similar.
func (g *Graph) Suggest(reader uint64, tweets []Candidate, followedBy map[string]int, w Weights) []Suggestion {
	found := map[string]Suggestion{}
	add := func(name string, reason Reason, term float64) {
		s := found[name]
		if s.score += term; term > s.largest {
			s.Name, s.Reason, s.largest = name, reason, term
		}
		if term > 0 {
			found[name] = s
		}
	}
	var hottest float64
	for _, c := range tweets {
		hottest = max(hottest, c.boost)
	}
	for _, c := range tweets {
		if _, scored := found[c.Author.Name]; !scored {
			add(c.Author.Name, c.Reason, c.Score/hottest)
		}
	}
	for name, n := range followedBy {
		add(name, FriendsOfFriends, w[Network]*float64(saturate(float32(n))))
	}
	engaged := map[string]float32{}
	for _, act := range g.actsOf(reader, maxExcluded) {
		engaged[g.users[g.tweets[act.node].author].Name]++
	}
	for name, n := range engaged {
		add(name, Engaged, w[Similar]*float64(saturate(n)))
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Suggestion) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.Name, b.Name)) })
}

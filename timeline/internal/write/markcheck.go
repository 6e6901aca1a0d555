package write

import (
	"cmp"
	"maps"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/store"
)

// findMarked sets the tweet of each marking: the one that it names, or that one's original. It
// locks their counts, and returns those with the tweets' rows.
//
// All counts are locked in one statement, so that two instances cannot deadlock over them. A tweet
// is read after that, so that none is marked once erasure has removed its marks.
func (t *txn) findMarked(markings []*Marking) (map[int64]*lockedCounts, map[int64]*store.Tweet, error) {
	refs := make([]store.Reference, len(markings))
	for i, m := range markings {
		refs[i] = m.Target.Reference
	}
	ids, err := t.Resolve(t.ctx, refs)
	if err != nil {
		return nil, nil, err
	}
	retweets, err := t.RetweetsAmong(t.ctx, distinct(ids))
	if err != nil {
		return nil, nil, err
	}
	for i, m := range markings {
		if m.retweet = retweets[ids[i]]; m.retweet != nil {
			ids[i] = m.retweet.Original
		}
		m.Tweet = ids[i]
	}
	ids = distinct(ids)
	known, locked := newKnownTweets(), map[int64]*lockedCounts{}
	return locked, known.byID, cmp.Or(t.lockCounts(ids, locked), known.load(t, ids))
}

func distinct(ids []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(ids))) }

// checkMarkings refuses the markings whose users are suspended, or do not see the tweet that they name.
// Deciding that here, and not in each request, lets the whole transaction share two statements.
func (t *txn) checkMarkings(markings []*Marking, tweets map[int64]*store.Tweet) error {
	keys := map[string]bool{}
	for _, m := range markings {
		if m.refusal = nil; m.On && (!tweets[m.Tweet].Live() || (m.retweet != nil && !m.retweet.Live())) {
			m.refusal = check.NoTweet(m.Target.Text)
		}
		if m.unchecked {
			continue
		}
		if keys[m.User] = true; m.retweet != nil {
			keys[m.retweet.User] = true
		}
	}
	if len(keys) == 0 {
		return nil
	}
	for _, tweet := range tweets {
		for _, g := range tweet.Gates() {
			keys[g.Keeper] = true
		}
	}
	accounts, err := t.Accounts(t.ctx, slices.Collect(maps.Keys(keys)))
	if err != nil {
		return err
	}
	questions := make([][]store.Relation, len(markings))
	ask := func(i int, tweet *store.Tweet) (gates []privacy.Gate) {
		for _, stored := range tweet.Gates() {
			g := privacy.NewGate(stored, changelog.HashUser(stored.Keeper), changelog.HashUser(tweet.User), new(accounts[stored.Keeper]))
			gates, questions[i] = append(gates, g), privacy.Questions(questions[i], markings[i].User, stored.Keeper, !privacy.Public([]privacy.Gate{g}))
		}
		return gates
	}
	gates, originals := make([][]privacy.Gate, len(markings)), make([][]privacy.Gate, len(markings))
	for i, m := range markings {
		switch {
		case !m.On || m.refusal != nil:
		case m.retweet != nil:
			gates[i], originals[i] = ask(i, m.retweet), ask(i, tweets[m.Tweet])
		default:
			gates[i] = ask(i, tweets[m.Tweet])
		}
	}
	existing, err := t.Existing(t.ctx, slices.DeleteFunc(slices.Concat(questions...), func(r store.Relation) bool { return accounts[r.User].Related[r.Kind] == 0 }))
	for i, m := range markings {
		if accounts[m.User].Suspended != 0 {
			m.refusal = check.Suspended(m.User)
		} else if !privacy.Answered(m.User, questions[i], existing).Sees(gates[i], originals[i]) {
			m.refusal = check.NoTweet(m.Target.Text)
		}
	}
	return err
}

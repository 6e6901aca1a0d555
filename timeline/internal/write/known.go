package write

import (
	"maps"
	"slices"

	"github.com/trendline/trendline/timeline/internal/store"
)

// knownTweets holds the stored tweets that a group of posts could repeat or
// point to, and the posts of the group that are already settled.
type knownTweets struct {
	byID                 map[int64]*store.Tweet
	byExternal, byRowKey map[string]*store.Tweet
	retweets             map[retweetKey]*store.Tweet // live ones only
	// fresh holds the ids that are not in SQL yet.
	fresh map[int64]bool
	// graph holds the blocks that stand in the way of retweets, and the posters' memberships.
	graph *graph
	// users holds those whom the posts' texts may mention.
	users map[string]store.Account
	// displaced are deleted tweets whose external ids new ones have taken.
	displaced []*store.Tweet
}

type retweetKey struct {
	original int64
	user     string
}

func newKnownTweets() *knownTweets {
	return &knownTweets{byID: map[int64]*store.Tweet{}, byExternal: map[string]*store.Tweet{}, byRowKey: map[string]*store.Tweet{},
		retweets: map[retweetKey]*store.Tweet{}, fresh: map[int64]bool{}, graph: &graph{now: map[store.Relation]bool{}}}
}

func (k *knownTweets) add(t *store.Tweet) {
	k.byID[t.ID] = t
	if t.External != "" {
		k.byExternal[t.External] = t
	}
	if t.RowKey != "" {
		k.byRowKey[t.RowKey] = t
	}
	if t.Original != 0 && t.Live() {
		k.retweets[retweetKey{t.Original, t.User}] = t
	}
}

// load adds those of ids that are stored and not yet known.
func (k *knownTweets) load(t *txn, ids []int64) error {
	found, err := t.Tweets(t.ctx, slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return id == 0 || k.byID[id] != nil }))
	for _, tweet := range found {
		k.add(tweet)
	}
	return err
}

func (k *knownTweets) loadWithOriginals(t *txn, ids []int64) error {
	if err := k.load(t, ids); err != nil {
		return err
	}
	var originals []int64
	for _, tweet := range k.byID {
		originals = append(originals, tweet.Original)
	}
	return k.load(t, originals)
}

// originalOf returns the tweet that a retweet, a reply or a quote of ref would point to, or nil.
func (k *knownTweets) originalOf(ref store.Reference) *store.Tweet {
	t := k.named(ref)
	if t.Live() && t.Original != 0 {
		return k.byID[t.Original]
	}
	return t
}

func (k *knownTweets) named(ref store.Reference) *store.Tweet {
	if ref.External != "" {
		return k.byExternal[ref.External]
	}
	return k.byID[ref.ID]
}

// loadObstacles looks up what could stand in the way of posts: an earlier retweet by
// the same user, a block, or not being in the group.
func (k *knownTweets) loadObstacles(t *txn, posts []*Post) error {
	var originals []int64
	var users []string
	var relations []store.Relation
	for _, p := range posts {
		group := p.tweet.Group
		if parent := k.originalOf(p.Parent.Reference); parent != nil {
			group = parent.Group
		}
		if group != "" && !p.imported {
			relations = append(relations, store.Relation{Pair: store.Pair{User: p.tweet.User, Target: store.GroupKey(group)}, Kind: store.Joins})
		}
		original := k.originalOf(p.Retweeted.Reference)
		if !original.Live() || !t.locked(original.Gates()) {
			continue
		}
		if p.lookedUp = original.ID; !k.fresh[original.ID] {
			originals, users = append(originals, original.ID), append(users, p.tweet.User)
		}
		for _, g := range original.Gates() {
			if !p.imported && g.Keeper != store.Nobody {
				relations = append(relations, bothWays(store.Blocks, store.Pair{User: p.tweet.User, Target: g.Keeper})...)
			}
		}
	}
	g, err := t.loadGraph(relations)
	if maps.Copy(k.graph.now, g.now); err != nil {
		return err
	}
	earlier, err := t.RetweetsBy(t.ctx, originals, users)
	if err != nil {
		return err
	}
	return k.load(t, store.RetweetIDs(earlier))
}

func (t *txn) loadKnown(posts []*Post, receipts map[string]store.Receipt) (*knownTweets, error) {
	tweets := make([]*store.Tweet, len(posts))
	for i, p := range posts {
		tweets[i] = &p.tweet
	}
	ids, err := t.IDsByName(t.ctx, tweets)
	if err != nil {
		return nil, err
	}
	for _, r := range receipts {
		ids = append(ids, r.Tweet)
	}
	var handles []string
	for _, p := range posts {
		handles = append(handles, p.handles...)
		// An id that was made just now is nearly always free, and the primary key catches the rest.
		if ids = append(ids, p.targetIDs...); p.keepsID() || t.again {
			ids = append(ids, p.tweet.ID)
		}
	}
	k := newKnownTweets()
	if err := k.loadWithOriginals(t, ids); err != nil {
		return nil, err
	}
	if k.users, err = t.knownUsers(handles); err != nil {
		return nil, err
	}
	return k, k.loadObstacles(t, posts)
}

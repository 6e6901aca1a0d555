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
	retweets             map[share]*store.Tweet // live ones only
	// fresh holds the ids that are not in SQL yet.
	fresh map[int64]bool
	// blocked holds the pairs of a retweeter and an author with a block between them.
	blocked map[store.Pair]bool
	// displaced are deleted tweets whose external ids new ones have taken.
	displaced []*store.Tweet
}

type share struct {
	original int64
	user     string
}

func newKnownTweets() *knownTweets {
	return &knownTweets{byID: map[int64]*store.Tweet{}, byExternal: map[string]*store.Tweet{}, byRowKey: map[string]*store.Tweet{},
		retweets: map[share]*store.Tweet{}, fresh: map[int64]bool{}, blocked: map[store.Pair]bool{}}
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
		k.retweets[share{t.Original, t.User}] = t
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

// originalOf returns the tweet that a retweet of ref would point to, or nil.
func (k *knownTweets) originalOf(ref store.Reference) *store.Tweet {
	t := k.byID[ref.ID]
	if ref.External != "" {
		t = k.byExternal[ref.External]
	}
	if t.Live() && t.Original != 0 {
		return k.byID[t.Original]
	}
	return t
}

// loadRetweets looks up what could stand in the way of the retweets among posts:
// an earlier retweet by the same user, or a block.
func (k *knownTweets) loadRetweets(t *txn, posts []*Post) error {
	var originals []int64
	var users []string
	var pairs []store.Pair
	for _, p := range posts {
		original := k.originalOf(p.Shares)
		if !original.Live() || t.accounts[original.User] == nil {
			continue
		}
		if p.lookedUp = original.ID; !k.fresh[original.ID] {
			originals, users = append(originals, original.ID), append(users, p.tweet.User)
		}
		if !p.imported {
			pairs = append(pairs, store.Pair{User: p.tweet.User, Target: original.User})
		}
	}
	blocked, err := t.blocked(pairs)
	if maps.Copy(k.blocked, blocked); err != nil {
		return err
	}
	earlier, err := t.RetweetsBy(t.ctx, originals, users)
	if err != nil {
		return err
	}
	return k.load(t, earlier)
}

func (t *txn) loadKnown(posts []*Post, receipts map[string]store.Receipt) (*knownTweets, error) {
	tweets := make([]*store.Tweet, len(posts))
	for i, p := range posts {
		tweets[i] = &p.tweet
	}
	ids, err := t.Namesakes(t.ctx, tweets)
	if err != nil {
		return nil, err
	}
	for _, r := range receipts {
		ids = append(ids, r.Tweet)
	}
	for _, p := range posts {
		// An id that was made just now is nearly always free, and the primary key catches the rest.
		if ids = append(ids, p.sharedID); p.keepsID() || t.again {
			ids = append(ids, p.tweet.ID)
		}
	}
	k := newKnownTweets()
	if err := k.loadWithOriginals(t, ids); err != nil {
		return nil, err
	}
	return k, k.loadRetweets(t, posts)
}

package tally

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/phrase"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

var (
	kinds      = []store.TallyKind{store.LinkTally, store.PhraseTally, store.LikeTally}
	categories = map[store.TallyKind]string{store.LinkTally: "tweet:link", store.PhraseTally: "tweet:phrase", store.LikeTally: "tweet:like"}
)

// batch holds what the consumer reads and decides for one run of changes.
type batch struct {
	config *Config
	now    time.Time // of the last change
	// changed has the tweets to look at, each with whether it may have tallies already.
	changed map[int64]bool
	liked   map[int64]bool
	likes   []like

	tweets map[int64]*store.Tweet
	// stored has the tallies before the batch, and wanted those after it.
	stored, wanted map[store.TallyKey]store.Tally
}

func newBatch(config *Config) *batch {
	return &batch{config: config, changed: map[int64]bool{}, liked: map[int64]bool{},
		tweets: map[int64]*store.Tweet{}, stored: map[store.TallyKey]store.Tally{}}
}

func (b *batch) size() int { return len(b.changed) + len(b.liked) }

func (b *batch) note(c *changelog.Entry) {
	switch b.now = time.UnixMilli(c.At); {
	case c.Kind == changelog.Posted && !c.IsRetweet():
		b.changed[c.Tweet] = false
	case c.Act == store.ActLike && (c.Kind == changelog.Acted || c.Kind == changelog.Undone):
		b.liked[c.Tweet], b.likes = true, append(b.likes, likeOf(c))
	}
	for _, id := range revisitedBy(c) {
		b.changed[id] = true
	}
}

// revisitedBy returns the tweets that a change concerns, if they may have tallies already.
func revisitedBy(c *changelog.Entry) []int64 {
	switch c.Kind {
	case changelog.Edited, changelog.Removed:
		return []int64{c.Tweet}
	case changelog.Recounted:
		return c.RecountedIDs()
	}
	return nil
}

// revisited returns the tweets that the batch's changes concern and that may have tallies already.
func (b *batch) revisited() (ids []int64) {
	for id, mayHaveTallies := range b.changed {
		if mayHaveTallies {
			ids = append(ids, id)
		}
	}
	return ids
}

func (b *batch) apply(ctx context.Context, tx *store.Tx) error {
	if b.size() == 0 {
		return nil
	}
	if err := b.load(ctx, tx); err != nil {
		return err
	}
	if err := b.decide(ctx, tx); err != nil {
		return err
	}
	old, added := lacking(b.stored, b.wanted), lacking(b.wanted, b.stored)
	likes, err := b.moveLikes(ctx, tx, old)
	if err = cmp.Or(err, tx.ReplaceTallies(ctx, old, added)); err != nil || len(old)+len(added)+len(likes) == 0 {
		return err
	}
	inner, err := tx.SQL(ctx)
	if err != nil {
		return err
	}
	err = b.config.Hook(ctx, inner, func(yield func(write.Count) bool) {
		_ = b.yieldItems(old, -1, yield) && b.yieldItems(added, 1, yield) && yieldAll(likes, yield)
	})
	return fault.Unavailable.Cover(err, "links, phrases and likes cannot be counted now")
}

// load reads the stored tallies, and the tweets that have changed or have their first like.
func (b *batch) load(ctx context.Context, tx *store.Tx) error {
	stored, err := tx.Tallies(ctx, slices.AppendSeq(b.revisited(), maps.Keys(b.liked)))
	if err != nil {
		return err
	}
	for _, t := range stored {
		b.stored[t.TallyKey] = t
	}
	ids := slices.Collect(maps.Keys(b.changed))
	for id := range b.liked {
		if _, found := b.stored[likesOf(id)]; !found {
			ids = append(ids, id)
		}
	}
	tweets, err := tx.Tweets(ctx, ids)
	for _, tweet := range tweets {
		b.tweets[tweet.ID] = tweet
	}
	return err
}

// decide works out the wanted tallies.
func (b *batch) decide(ctx context.Context, tx *store.Tx) error {
	b.wanted = maps.Clone(b.stored)
	maps.DeleteFunc(b.wanted, func(key store.TallyKey, _ store.Tally) bool { return b.hasChanged(key.ID) })
	for _, kind := range kinds {
		var scoped []*store.Tweet
		for _, tweet := range b.tweets {
			key := store.TallyKey{ID: tweet.ID, Kind: kind}
			if source, wanted := b.sourceOf(tweet, kind); wanted {
				if b.wanted[key] = (store.Tally{TallyKey: key, Source: source}); source != "" && tweet.Metadata != "" {
					scoped = append(scoped, tweet)
				}
			}
		}
		metadata := make([]string, len(scoped))
		for i, tweet := range scoped {
			metadata[i] = tweet.Metadata
		}
		chosen, err := b.config.Scopes.Choose(ctx, tx, categories[kind], metadata)
		if err != nil {
			return err
		}
		for i, scopes := range chosen {
			key := store.TallyKey{ID: scoped[i].ID, Kind: kind}
			b.wanted[key] = store.Tally{TallyKey: key, Source: b.wanted[key].Source, Scopes: scopes}
		}
	}
	return nil
}

func (b *batch) hasChanged(id int64) bool {
	_, changed := b.changed[id]
	return changed
}

// sourceOf returns the source of a tweet's tally, and whether the batch should give the tweet one.
func (b *batch) sourceOf(tweet *store.Tweet, kind store.TallyKind) (source string, wanted bool) {
	switch {
	case !tweet.Live() || tweet.Original != 0:
	case kind == store.LikeTally:
		if !tweet.Uncounted {
			source = strconv.FormatInt(tweet.ID, 10)
		}
		_, likedBefore := b.stored[likesOf(tweet.ID)]
		return source, likedBefore || b.liked[tweet.ID]
	case tweet.Uncounted || !b.hasChanged(tweet.ID):
	case kind == store.LinkTally:
		source = strings.Join(hashtag.Links(tweet.Text), " ")
	case b.config.Phrases && tweet.ID >= snowflake.FirstAt(b.now.Add(-phrase.Life)):
		source = tweet.Text
	}
	return source, source != ""
}

// lacking returns the tallies of a that b does not have in the same form, in order of time.
func lacking(a, b map[store.TallyKey]store.Tally) (tallies []store.Tally) {
	for key, t := range a {
		if b[key] != t {
			tallies = append(tallies, t)
		}
	}
	slices.SortFunc(tallies, func(x, y store.Tally) int { return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.ID, y.ID)) })
	return tallies
}

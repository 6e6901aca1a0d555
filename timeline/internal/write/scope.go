package write

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/timeline/internal/store"
)

// ScopesFunc is timeline.Options.Scopes. It may be nil.
type ScopesFunc func(ctx context.Context, tx *sql.Tx, category string, metadata []string) ([]string, error)

// Choose returns the scopes of a category for each tweet's metadata, or nil if there are none.
func (f ScopesFunc) Choose(ctx context.Context, tx *store.Tx, category string, metadata []string) ([]string, error) {
	if f == nil || len(metadata) == 0 {
		return nil, nil
	}
	inner, err := tx.SQL(ctx)
	if err != nil {
		return nil, err
	}
	chosen, err := f(ctx, inner, category, metadata)
	if err == nil && len(chosen) != 0 && len(chosen) != len(metadata) {
		err = fmt.Errorf("the option Scopes gave %d results for %d tweets", len(chosen), len(metadata))
	}
	if err != nil {
		return nil, errNotCounted(err)
	}
	return chosen, nil
}

// countable is a public tweet, with its original if it is a retweet, and its hashtags.
type countable struct {
	tweet, original *store.Tweet
	tags            []hashtag.Tag
}

// countIn counts tweets in the trends, and stores the scopes that they are counted in.
func (t *txn) countIn(posts []countable) error {
	scopes := map[int64]string{}
	// Every transaction takes the categories in this order, since choosing may lock them.
	for _, category := range []string{hashtagCategory, retweetCategory} {
		if err := t.chooseScopes(category, posts, scopes); err != nil {
			return err
		}
	}
	for _, p := range posts {
		t.count(p.tweet, p.tags, scopes[p.tweet.ID], 1)
	}
	return nil
}

// metadataFor returns the metadata that scopes a post's counts in a category, or "". A
// retweet counts for its original, and so takes the original's.
func (p countable) metadataFor(category string) string {
	switch {
	case category == hashtagCategory && len(p.tags) > 0:
		return p.tweet.Metadata
	case category == retweetCategory && p.original != nil:
		return p.original.Metadata
	}
	return ""
}

// chooseScopes stores the scopes of the posts that count in a category, and adds them to byTweet.
func (t *txn) chooseScopes(category string, posts []countable, byTweet map[int64]string) error {
	var ids []int64
	var metadata []string
	for _, p := range posts {
		if m := p.metadataFor(category); m != "" {
			ids, metadata = append(ids, p.tweet.ID), append(metadata, m)
		}
	}
	chosen, err := t.config.Scopes.Choose(t.ctx, t.Tx, category, metadata)
	if err != nil {
		return err
	}
	var scoped []int64
	var scopes []string
	for i, text := range chosen {
		if text != "" {
			byTweet[ids[i]], scoped, scopes = text, append(scoped, ids[i]), append(scopes, text)
		}
	}
	return t.InsertScopes(t.ctx, scoped, scopes)
}

// retract takes back what tweets gave to the trends, in the scopes that they were counted in.
func (t *txn) retract(tweets []*store.Tweet) error {
	tagsOf, err := t.countedTags(tweets)
	if err != nil {
		return err
	}
	return t.retractTags(tweets, tagsOf)
}

// retractTags is retract for a caller that knows by which hashtags the tweets were counted.
func (t *txn) retractTags(tweets []*store.Tweet, tagsOf func(*store.Tweet) []hashtag.Tag) error {
	var ids []int64
	for _, tweet := range tweets {
		if tweet.Metadata != "" || tweet.Original != 0 {
			ids = append(ids, tweet.ID)
		}
	}
	scopes, err := t.TakeScopes(t.ctx, ids)
	for _, tweet := range tweets {
		if !tweet.Uncounted {
			t.count(tweet, tagsOf(tweet), scopes[tweet.ID], -1)
		}
	}
	return err
}

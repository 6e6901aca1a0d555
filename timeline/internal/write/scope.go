package write

import (
	"context"
	"database/sql"
	"fmt"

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

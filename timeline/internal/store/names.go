package store

import "context"

// The two kinds of name in tl_tweet_names start with these.
const (
	externalName = "ext:"
	rowKeyName   = "row:"
)

// Reference names a tweet by exactly one of its two ids.
type Reference struct {
	ID       int64
	External string
}

// Resolve returns the id that each reference names, or 0.
func (q Queries) Resolve(ctx context.Context, refs []Reference) ([]int64, error) {
	var names []string
	for _, ref := range refs {
		if ref.External != "" {
			names = append(names, externalName+ref.External)
		}
	}
	named, err := keyed[string, int64](ctx, q, query(`SELECT name, id FROM tl_tweet_names WHERE name = ANY($1)`, names))
	return pluck(refs, func(ref Reference) int64 {
		if ref.External != "" {
			return named[externalName+ref.External]
		}
		return ref.ID
	}), err
}

// IDsByName returns the ids of the stored tweets that have the external id or the
// row key of one of tweets.
func (q Queries) IDsByName(ctx context.Context, tweets []*Tweet) ([]int64, error) {
	names, _ := namesOf(tweets)
	return column[int64](ctx, q, query(`SELECT id FROM tl_tweet_names WHERE name = ANY($1)`, names))
}

// ReleaseExternalIDs takes their external ids from deleted tweets, for new ones to use.
func (t *Tx) ReleaseExternalIDs(ctx context.Context, holders []*Tweet) error {
	ids := TweetIDs(holders)
	return t.exec(ctx,
		query(`UPDATE tl_tweets SET external_id = '' WHERE id = ANY($1)`, ids),
		deleteKeys("tl_tweet_names", "name, id", pluck(holders, func(t *Tweet) string { return externalName + t.External }), ids))
}

func namesOf(tweets []*Tweet) (names []string, ids []int64) {
	for _, t := range tweets {
		if t.External != "" {
			names, ids = append(names, externalName+t.External), append(ids, t.ID)
		}
		if t.RowKey != "" {
			names, ids = append(names, rowKeyName+t.RowKey), append(ids, t.ID)
		}
	}
	return names, ids
}

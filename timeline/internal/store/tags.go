package store

import (
	"context"
	"strings"
)

// tagMark starts the key of a hashtag where it stands among users' keys.
const tagMark = "\x03"

// TagKey returns a key for a folded hashtag that no user or group has.
func TagKey(tag string) string { return tagMark + tag }

// TagOf undoes TagKey, and reports false for any other key.
func TagOf(key string) (tag string, ok bool) { return strings.CutPrefix(key, tagMark) }

// MayJoinByTag reports whether the tweet is of a sort that its hashtags bring into homes, while it is public.
// A reply is not, since it is in a home only when the reader follows both authors.
func (t *Tweet) MayJoinByTag() bool { return t.Original == 0 && t.ReplyTo == 0 && !t.FollowersOnly }

func tagFollowColumns(follows []Pair) []any {
	return columnsOf(follows, func(p Pair) []any { return Relation{p, FollowsTag}.row() })
}

// InsertTagFollows stores pairs of a user and a hashtag that are new. Nothing looks them up by the hashtag.
func (t *Tx) InsertTagFollows(ctx context.Context, follows []Pair) error {
	return t.exec(ctx, insert("tl_relations", relationKey, tagFollowColumns(follows)...))
}

// DeleteTagFollows undoes InsertTagFollows.
func (t *Tx) DeleteTagFollows(ctx context.Context, follows []Pair) error {
	return t.exec(ctx, deleteKeys("tl_relations", relationKey, tagFollowColumns(follows)...))
}

package store

import (
	"context"
	"strings"
	"unicode/utf8"
)

// MayBeOutdated reports whether the first release may have found other hashtags or search
// terms in a text. It read ASCII, typographic punctuation and emoji as they are read today.
func MayBeOutdated(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		same := r < utf8.RuneSelf || 0x2010 <= r && r <= 0x2027 || 0x2600 <= r && r <= 0x27BF || 0x1F1E6 <= r && r <= 0x1F1FF || 0x1F300 <= r && r <= 0x1FAFF
		return !same
	})
}

// Outdated returns, newest first, up to limit of the tweets between two ids that are
// still indexed and counted by the first release's rules. Some may be deleted.
func (q Queries) Outdated(ctx context.Context, before, after int64, limit int) ([]int64, error) {
	return column[int64](ctx, q, query(`SELECT id FROM tl_outdated WHERE id < $1 AND id > $2 ORDER BY id DESC LIMIT $3`, before, after, limit))
}

// OutdatedAmong returns those of ids that are outdated.
func (q Queries) OutdatedAmong(ctx context.Context, ids []int64) ([]int64, error) {
	return column[int64](ctx, q, query(`SELECT id FROM tl_outdated WHERE id = ANY($1)`, ids))
}

// TakeOutdated returns those of ids that are outdated, and takes them off the list.
func (t *Tx) TakeOutdated(ctx context.Context, ids []int64) ([]int64, error) {
	return column[int64](ctx, t.Queries, query(`DELETE FROM tl_outdated WHERE id = ANY($1) RETURNING id`, ids))
}

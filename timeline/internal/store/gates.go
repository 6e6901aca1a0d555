package store

import (
	"context"
	"slices"
	"strings"

	"github.com/trendline/trendline/timeline/internal/span"
)

// Nobody is the key that replaces an erased user in a reply's ancestry.
const Nobody = "\x02"

// Gate names an account that has a say in who sees a tweet.
type Gate struct {
	Keeper string
	// FollowersOnly says that the keeper asked for that, even if the account is not protected.
	FollowersOnly bool
}

// Gates returns the tweet's author, the authors of the tweets that it is under, and its group.
func (t *Tweet) Gates() []Gate {
	gates := append([]Gate{{t.User, t.FollowersOnly}}, t.Ancestors()...)
	if t.Group != "" {
		gates = append(gates, Gate{Keeper: GroupKey(t.Group)})
	}
	return gates
}

// Ancestors returns each author of the tweets that a reply is under, the parent's first.
func (t *Tweet) Ancestors() (gates []Gate) {
	for _, line := range lines(t.Ancestry) {
		gates = append(gates, Gate{line[1:], line[0] == 'f'})
	}
	return gates
}

// SetAncestors stores gates as the ancestry, each keeper once.
func (t *Tweet) SetAncestors(gates []Gate) {
	var stored []string
	for _, g := range gates {
		i := slices.IndexFunc(stored, func(line string) bool { return line[1:] == g.Keeper })
		if i < 0 {
			i, stored = len(stored), append(stored, "p"+g.Keeper)
		}
		if g.FollowersOnly {
			stored[i] = "f" + g.Keeper
		}
	}
	t.Ancestry = strings.Join(stored, "\n")
}

// Replied returns the author of a reply's parent, or "".
func (t *Tweet) Replied() string {
	first, _, _ := strings.Cut(t.Ancestry, "\n")
	return first[min(1, len(first)):]
}

// Source returns the account whose followers have the tweet in their homes: its group, or else its author.
func (t *Tweet) Source() string {
	if t.Group != "" {
		return GroupKey(t.Group)
	}
	return t.User
}

// Cited returns the user, besides the tweet's source, whom a reader can mute or block to hide the tweet. That
// is the author of a group's tweet, or the author of a retweet's original. Otherwise it is "".
func (t *Tweet) Cited() string {
	if t.Group != "" {
		return t.User
	}
	return t.OriginalUser
}

// Mentioned returns the users whom the tweet mentions. The list is never nil.
func (t *Tweet) Mentioned() []string { return lines(t.Mentions) }

// SetMentioned undoes Mentioned.
func (t *Tweet) SetMentioned(users []string) { t.Mentions = strings.Join(users, "\n") }

func lines(text string) []string {
	if text == "" {
		return []string{}
	}
	return strings.Split(text, "\n")
}

// Dependent is a row of tl_dependents. It lists a reply or a retweet under another account that has a say in
// who sees it.
type Dependent struct {
	Keeper string
	ID     int64
}

// InsertDependents stores dependents. Some may be left from before an erasure.
func (t *Tx) InsertDependents(ctx context.Context, dependents []Dependent) error {
	s := insert("tl_dependents", "keeper, id", columnsOf(dependents, func(d Dependent) []any { return []any{d.Keeper, d.ID} })...)
	s.text += ` WHERE true ON CONFLICT DO NOTHING`
	return t.exec(ctx, s)
}

// Dependents returns a keeper's newest n dependents below an id. They may be deleted or erased.
func (q Queries) Dependents(ctx context.Context, keeper string, before int64, n int) (span.Span, error) {
	ids, err := column[int64](ctx, q, query(`SELECT id FROM tl_dependents WHERE keeper = $1 AND id < $2 ORDER BY id DESC LIMIT $3`, keeper, before, n+1))
	return span.Span{IDs: ids}.First(n), err
}

// DeleteDependents forgets a keeper's dependents above an id.
func (t *Tx) DeleteDependents(ctx context.Context, keeper string, above int64) error {
	return t.exec(ctx, query(`DELETE FROM tl_dependents WHERE keeper = $1 AND id > $2`, keeper, above))
}

// SaveAncestry stores a reply's changed ancestry.
func (t *Tx) SaveAncestry(ctx context.Context, reply *Tweet) error {
	return t.exec(ctx, query(`UPDATE tl_tweets SET ancestry = $2 WHERE id = $1`, reply.ID, reply.Ancestry),
		query(`UPDATE tl_user_tweets SET replied_user = $3 WHERE user_id = ANY($1) AND id = $2`, []string{reply.User, reply.Source()}, reply.ID, reply.Replied()))
}

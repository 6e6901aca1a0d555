package timeline

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/internal/platform/fault"
)

// Relation names a list of users.
type Relation string

// The relations. Followers is Follows seen from the other side, and only List takes it.
const (
	Follows   Relation = "follows"
	Followers Relation = "followers"
	Mutes     Relation = "mutes"
	Blocks    Relation = "blocks"
)

// kind is a relation as tl_relations stores it.
type kind int64

const (
	follows kind = 1 + iota
	mutes
	blocks
)

func (r Relation) kind() (kind, error) {
	if k := map[Relation]kind{Follows: follows, Mutes: mutes, Blocks: blocks}[r]; k != 0 {
		return k, nil
	}
	return 0, fault.Invalid.New("the relation must be follows, mutes or blocks, not %.40q", r)
}

func (k kind) verb() string { return [...]string{follows: "follow", mutes: "mute", blocks: "block"}[k] }

// RelationRow says that UserID follows, mutes or blocks TargetID.
type RelationRow struct {
	UserID, TargetID string
}

func (r RelationRow) reversed() RelationRow { return RelationRow{r.TargetID, r.UserID} }

func (r RelationRow) checkIDs() error {
	return cmp.Or(checkUser(r.UserID), checkUserIn("target_id", r.TargetID))
}

func (r RelationRow) check(k kind) error {
	if err := r.checkIDs(); err != nil || r.UserID != r.TargetID {
		return err
	}
	return fault.Invalid.New("target_id is user_id: users cannot %s themselves", k.verb())
}

// Follow puts the target's tweets, old and new, in the user's home timeline. Like
// the other changes of relations, it is idempotent and shows in the next read.
func (s *Service) Follow(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, follows, RelationRow{userID, targetID})
}

// Unfollow undoes Follow.
func (s *Service) Unfollow(ctx context.Context, userID, targetID string) error {
	return s.unrelate(ctx, follows, RelationRow{userID, targetID})
}

// Mute hides the target's tweets, and retweets of them, from the user's home timeline.
func (s *Service) Mute(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, mutes, RelationRow{userID, targetID})
}

// Unmute undoes Mute.
func (s *Service) Unmute(ctx context.Context, userID, targetID string) error {
	return s.unrelate(ctx, mutes, RelationRow{userID, targetID})
}

// Block mutes both ways, ends both follows, and forbids follows and retweets
// between the two.
func (s *Service) Block(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, blocks, RelationRow{userID, targetID})
}

// Unblock lifts a block. It does not bring back the follows.
func (s *Service) Unblock(ctx context.Context, userID, targetID string) error {
	return s.unrelate(ctx, blocks, RelationRow{userID, targetID})
}

func (s *Service) relate(ctx context.Context, k kind, pair RelationRow) error {
	result, err := s.importRelations(ctx, k, []RelationRow{pair}, false)
	if err == nil && len(result.Errors) > 0 {
		return result.Errors[0].Err
	}
	return err
}

func (s *Service) unrelate(ctx context.Context, k kind, pair RelationRow) error {
	if err := pair.checkIDs(); err != nil {
		return err
	}
	return s.writer.do(ctx, func(t *txn) error { return t.unrelate(k, []RelationRow{pair}) })
}

// Users is a page of user ids, in bytewise order.
type Users struct {
	IDs []string
	// NextCursor is empty at the end.
	NextCursor string
}

// List returns a page of those whom a user follows, is followed by, mutes or blocks.
func (s *Service) List(ctx context.Context, rel Relation, userID string, q Query) (Users, error) {
	text := `SELECT target_id FROM tl_relations WHERE user_id = $1 AND kind = $2 AND target_id > $3 ORDER BY target_id LIMIT $4`
	if rel == Followers {
		text = `SELECT user_id FROM tl_relations WHERE target_id = $1 AND kind = $2 AND user_id > $3 ORDER BY user_id LIMIT $4`
		rel = Follows
	}
	k, kindErr := rel.kind()
	limit, limitErr := q.limit()
	after, cursorErr := parseUserCursor(q.Cursor)
	if err := cmp.Or(kindErr, checkUser(userID), limitErr, cursorErr); err != nil {
		return Users{}, err
	}
	if q.SinceID != "" {
		return Users{}, fault.Invalid.New("since_id is only for lists of tweets")
	}
	users, err := column[string](ctx, s.read, query(text, userID, k, after, limit+1))
	if err != nil || len(users) <= limit {
		return Users{IDs: users}, err
	}
	return Users{users[:limit], userCursor(users[limit-1])}, nil
}

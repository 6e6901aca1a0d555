package timeline

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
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

func (r Relation) kind() (store.Kind, error) {
	if k := map[Relation]store.Kind{Follows: store.Follows, Mutes: store.Mutes, Blocks: store.Blocks}[r]; k != 0 {
		return k, nil
	}
	return 0, fault.Invalid.New("the relation must be follows, mutes or blocks, not %.40q", r)
}

// RelationRow says that UserID follows, mutes or blocks TargetID.
type RelationRow struct {
	UserID, TargetID string
}

func (r RelationRow) pair() (store.Pair, error) {
	return store.Pair{User: r.UserID, Target: r.TargetID}, cmp.Or(check.User(r.UserID), check.UserIn("target_id", r.TargetID))
}

// newPair is pair for a relation that is to be made.
func (r RelationRow) newPair(k store.Kind) (store.Pair, error) {
	pair, err := r.pair()
	if err == nil && r.UserID == r.TargetID {
		err = fault.Invalid.New("target_id is user_id: users cannot %s themselves", write.Verb(k))
	}
	return pair, err
}

// Follow puts the target's tweets, old and new, in the user's home timeline. Like
// the other changes of relations, it is idempotent and shows in the next read.
func (s *Service) Follow(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, store.Follows, RelationRow{userID, targetID})
}

// Unfollow undoes Follow.
func (s *Service) Unfollow(ctx context.Context, userID, targetID string) error {
	return s.unrelate(ctx, store.Follows, RelationRow{userID, targetID})
}

// Mute hides the target's tweets, and retweets of them, from the user's home timeline.
func (s *Service) Mute(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, store.Mutes, RelationRow{userID, targetID})
}

// Unmute undoes Mute.
func (s *Service) Unmute(ctx context.Context, userID, targetID string) error {
	return s.unrelate(ctx, store.Mutes, RelationRow{userID, targetID})
}

// Block mutes both ways, ends both follows, and forbids follows and retweets
// between the two.
func (s *Service) Block(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, store.Blocks, RelationRow{userID, targetID})
}

// Unblock lifts a block. It does not bring back the follows.
func (s *Service) Unblock(ctx context.Context, userID, targetID string) error {
	return s.unrelate(ctx, store.Blocks, RelationRow{userID, targetID})
}

func (s *Service) relate(ctx context.Context, k store.Kind, row RelationRow) error {
	pair, err := row.newPair(k)
	if err != nil {
		return err
	}
	return s.writer.Relate(ctx, k, pair, true)
}

func (s *Service) unrelate(ctx context.Context, k store.Kind, row RelationRow) error {
	pair, err := row.pair()
	if err != nil {
		return err
	}
	return s.writer.Relate(ctx, k, pair, false)
}

// Users is a page of user ids, in bytewise order.
type Users struct {
	IDs []string
	// NextCursor is empty at the end.
	NextCursor string
}

// List returns a page of those whom a user follows, is followed by, mutes or blocks.
func (s *Service) List(ctx context.Context, rel Relation, userID string, q Query) (Users, error) {
	list := s.db.Targets
	if rel == Followers {
		list, rel = s.db.Sources, Follows
	}
	k, kindErr := rel.kind()
	limit, limitErr := feed.Query(q).Size()
	after, cursorErr := cursor.ParseUser(q.Cursor)
	if err := cmp.Or(kindErr, check.User(userID), limitErr, cursorErr); err != nil {
		return Users{}, err
	}
	if q.SinceID != "" {
		return Users{}, fault.Invalid.New("since_id is only for lists of tweets")
	}
	users, err := list(ctx, userID, k, after, limit+1)
	if err != nil || len(users) <= limit {
		return Users{IDs: users}, err
	}
	return Users{users[:limit], cursor.AfterUser(users[limit-1])}, nil
}

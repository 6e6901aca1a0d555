package timeline

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

// Relation names a list of users.
type Relation string

// The relations. Followers is Follows seen from the other side, and only List takes it.
// Requests are wishes to follow a protected user. List gives those that the user has received.
const (
	Follows   Relation = "follows"
	Followers Relation = "followers"
	Mutes     Relation = "mutes"
	Blocks    Relation = "blocks"
	Requests  Relation = "requests"
)

func (r Relation) kind() (store.Kind, error) {
	if k := map[Relation]store.Kind{Follows: store.Follows, Mutes: store.Mutes, Blocks: store.Blocks, Requests: store.Requests}[r]; k != 0 {
		return k, nil
	}
	return 0, fault.Invalid.New("the relation must be follows, mutes, blocks or requests, not %.40q", r)
}

// RelationRow says that UserID follows, mutes, blocks or asks to follow TargetID.
type RelationRow struct {
	UserID, TargetID string
}

// link returns a request to make the relation or to end it. actor is who asks, or "" for an import.
func (r RelationRow) link(k store.Kind, on bool, actor string) (*write.Link, error) {
	err := cmp.Or(check.User(r.UserID), check.UserIn("target_id", r.TargetID))
	if err == nil && on && r.UserID == r.TargetID {
		err = fault.Invalid.New("target_id is user_id: users cannot %s themselves", write.Verb(k))
	}
	return &write.Link{Relation: store.Relation{Pair: store.Pair{User: r.UserID, Target: r.TargetID}, Kind: k}, On: on, Actor: actor}, err
}

// Follow puts the target's tweets, old and new, in the user's home timeline. Like
// the other changes of relations, it is idempotent and shows in the next read.
// If the target is protected, it only asks; FollowOrRequest says which it did.
func (s *Service) Follow(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, store.Follows, RelationRow{userID, targetID}, true, userID)
}

// FollowOrRequest does what Follow does, and reports whether that made only a request, which a protected
// target has yet to accept.
func (s *Service) FollowOrRequest(ctx context.Context, userID, targetID string) (requested bool, err error) {
	l, err := RelationRow{userID, targetID}.link(store.Follows, true, userID)
	if err == nil {
		err = s.writer.Relate(ctx, l)
	}
	return err == nil && l.Pending, err
}

// AcceptFollower turns a request to follow a user into a follow.
func (s *Service) AcceptFollower(ctx context.Context, userID, followerID string) error {
	return s.setFollower(ctx, userID, followerID, true)
}

// RemoveFollower rejects a request to follow a user, or ends a follow.
func (s *Service) RemoveFollower(ctx context.Context, userID, followerID string) error {
	return s.setFollower(ctx, userID, followerID, false)
}

// setFollower accepts or removes a follower. It checks the ids itself, because the errors of RelationRow.link
// would name the two fields the other way round.
func (s *Service) setFollower(ctx context.Context, user, follower string, on bool) error {
	if err := cmp.Or(check.User(user), check.UserIn("follower", follower)); err != nil {
		return err
	}
	if on && user == follower {
		return fault.Invalid.New("follower is user_id: users cannot follow themselves")
	}
	return s.relate(ctx, store.Follows, RelationRow{follower, user}, on, user)
}

// Unfollow undoes Follow, and withdraws a request.
func (s *Service) Unfollow(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, store.Follows, RelationRow{userID, targetID}, false, userID)
}

// Mute hides the target's tweets, and retweets of them, from the user's feeds, search and
// notifications. The target's profile and its tweets still open.
func (s *Service) Mute(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, store.Mutes, RelationRow{userID, targetID}, true, userID)
}

// Unmute undoes Mute.
func (s *Service) Unmute(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, store.Mutes, RelationRow{userID, targetID}, false, userID)
}

// Block hides each of the two from the other everywhere, ends their follows and requests,
// and forbids new ones.
func (s *Service) Block(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, store.Blocks, RelationRow{userID, targetID}, true, userID)
}

// Unblock lifts a block. It does not bring back the follows.
func (s *Service) Unblock(ctx context.Context, userID, targetID string) error {
	return s.relate(ctx, store.Blocks, RelationRow{userID, targetID}, false, userID)
}

func (s *Service) relate(ctx context.Context, k store.Kind, row RelationRow, on bool, actor string) error {
	l, err := row.link(k, on, actor)
	if err != nil {
		return err
	}
	return s.writer.Relate(ctx, l)
}

// Users is a page of user ids. Those of List and Members are in bytewise order.
type Users struct {
	IDs []string
	// NextCursor is empty at the end.
	NextCursor string
}

func publicUsers(p feed.NamePage, err error) (Users, error) { return Users(p), err }

// List returns a page of those whom a user follows, is followed by, mutes or blocks, or
// who ask to follow the user. Only the user may read the last three as a viewer.
func (s *Service) List(ctx context.Context, rel Relation, userID string, q Query) (Users, error) {
	names := s.db.Targets
	if rel == Followers || rel == Requests {
		names = s.db.Sources
	}
	if rel == Followers {
		rel = Follows
	}
	k, err := rel.kind()
	if err = cmp.Or(s.viewerErr, err); err == nil && k != store.Follows && s.viewer != "" && s.viewer != userID {
		err = fault.Forbidden.New("viewer: only %.128q reads that user's %s", userID, rel)
	}
	if err != nil {
		return Users{}, err
	}
	return publicUsers(s.feeds.Related(ctx, s.viewer, userID, k, names, q.inner()))
}

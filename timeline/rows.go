package timeline

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

// UserRow is a profile as it is imported and exported.
type UserRow struct {
	UserID, Name, AvatarURL string
	Metadata                json.RawMessage
	Protected, Suspended    bool
}

func (row UserRow) change() (*write.ProfileChange, error) {
	c, err := ProfileChange{Name: &row.Name, AvatarURL: &row.AvatarURL, Metadata: row.Metadata, Protected: &row.Protected}.change(row.UserID)
	c.Suspended = &row.Suspended
	return c, cmp.Or(check.User(row.UserID), err)
}

// GroupRow is a group as it is imported and exported. Owner may be "".
type GroupRow struct {
	GroupID, Name, Owner string
	Metadata             json.RawMessage
	Private              bool
}

func (row GroupRow) change() (*write.ProfileChange, error) {
	c, err := GroupChange{Name: &row.Name, Owner: optional(row.Owner), Metadata: row.Metadata, Private: &row.Private}.change(row.GroupID)
	return c, cmp.Or(check.Group("group", row.GroupID), err)
}

// MemberRow says that a user is in a group.
type MemberRow struct {
	GroupID, UserID string
}

func (row MemberRow) link() (*write.Link, error) {
	pair := store.Pair{User: row.UserID, Target: store.GroupKey(row.GroupID)}
	return &write.Link{Relation: store.Relation{Pair: pair, Kind: store.Joins}, On: true}, cmp.Or(check.Group("group", row.GroupID), check.User(row.UserID))
}

// MarkRow is a like or a bookmark as it is imported and exported.
type MarkRow struct {
	UserID string
	// Tweet names a stored tweet by its id, or by "ext:" and its external id. An id that no tweet has is tried as an external one.
	Tweet string
	// Emoji is for likes only.
	Emoji string
	// CreatedAt, when zero, is now.
	CreatedAt time.Time
}

func (row MarkRow) marking(k store.MarkKind, now time.Time) (*write.Marking, error) {
	target, err := targetOf("tweet", row.Tweet)
	if err = cmp.Or(check.User(row.UserID), err, check.Emoji(row.Emoji)); err == nil && !row.CreatedAt.IsZero() {
		err = check.Time("created_at", row.CreatedAt, now)
	}
	if k == store.Bookmark && row.Emoji != "" {
		err = fault.Invalid.New("emoji: a bookmark has none")
	}
	mark := store.Mark{MarkKey: store.MarkKey{User: row.UserID, Kind: k}, Emoji: row.Emoji}
	return &write.Marking{Mark: mark, Target: target, On: true, At: row.CreatedAt}, err
}

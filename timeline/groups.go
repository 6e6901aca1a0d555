package timeline

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

// Group is a club or a channel. Its tweets go to its members' homes.
type Group struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Owner is nil if the group has none, or there is a block between the owner and the viewer.
	Owner *string `json:"owner"`
	// Private says that only members see the group, its tweets and its members.
	Private  bool     `json:"private"`
	Metadata Metadata `json:"metadata"`
	Members  int64    `json:"members"`
	Tweets   int64    `json:"tweets"`
	// Viewer is nil without a viewer.
	Viewer *GroupState `json:"viewer,omitempty"`
}

// GroupState is the viewer's relation to a group.
type GroupState struct {
	Member bool `json:"member"`
}

// GroupChange makes a group, or changes it. What is nil stays as it is.
type GroupChange struct {
	Name *string
	// Owner is always a member of the group. A viewer who makes a group owns it, and may hand it over to
	// another member.
	Owner *string
	// Private can be switched on, and never off.
	Private  *bool
	Metadata json.RawMessage
}

func (c GroupChange) change(id string) (*write.ProfileChange, error) {
	change, err := ProfileChange{Name: c.Name, Metadata: c.Metadata, Protected: c.Private}.change(store.GroupKey(id))
	if change.Owner = c.Owner; c.Owner != nil {
		err = cmp.Or(err, check.UserIn("owner", *c.Owner))
	}
	return change, cmp.Or(check.Group("id", id), err)
}

// SetGroup makes a group or changes it, and returns it. A viewer may change only the viewer's own.
func (s *Service) SetGroup(ctx context.Context, id string, c GroupChange) (g Group, created bool, err error) {
	change, err := c.change(id)
	if err = cmp.Or(s.viewerErr, err); err != nil {
		return Group{}, false, err
	}
	change.Actor = s.viewer
	if err := s.writer.SetProfile(ctx, change); err != nil {
		return Group{}, false, err
	}
	g, err = s.Group(ctx, id)
	return g, change.Created && err == nil, err
}

// Group returns a group. To a viewer who is not a member, a private one is not found.
func (s *Service) Group(ctx context.Context, id string) (Group, error) {
	return asViewer(s, func(viewer string) (Group, error) {
		p, member, err := s.feeds.Group(ctx, viewer, id)
		if err != nil {
			return Group{}, err
		}
		g := Group{ID: id, Name: p.Name, Owner: optional(p.Owner), Private: p.Protected != 0, Metadata: Metadata(p.Metadata), Members: p.Followers, Tweets: p.Tweets}
		if viewer != "" {
			g.Viewer = &GroupState{member}
		}
		return g, nil
	})
}

// DeleteGroup deletes a group and its tweets. They are out of every viewer's sight at once. A large
// group is emptied in the background, and its id cannot be used until that is done.
func (s *Service) DeleteGroup(ctx context.Context, id string) error {
	if err := cmp.Or(s.viewerErr, check.Group("id", id)); err != nil {
		return err
	}
	return s.writer.DeleteGroup(ctx, s.viewer, id)
}

// AddMember puts a user in a group. A viewer may join a public group, and add others to the viewer's own.
func (s *Service) AddMember(ctx context.Context, groupID, userID string) error {
	return s.setMember(ctx, groupID, userID, true)
}

// RemoveMember undoes AddMember. A viewer may leave a group, and remove others from the
// viewer's own. The user's tweets stay in the group. Its owner cannot be removed.
func (s *Service) RemoveMember(ctx context.Context, groupID, userID string) error {
	return s.setMember(ctx, groupID, userID, false)
}

func (s *Service) setMember(ctx context.Context, group, user string, on bool) error {
	l, err := MemberRow{group, user}.link()
	if err = cmp.Or(s.viewerErr, err); err != nil {
		return err
	}
	l.On, l.Actor = on, s.viewer
	return s.writer.Relate(ctx, l)
}

// Members returns a page of a group's members.
func (s *Service) Members(ctx context.Context, groupID string, q Query) (Users, error) {
	return asViewer(s, func(viewer string) (Users, error) {
		return publicUsers(s.feeds.Members(ctx, viewer, groupID, q.inner()))
	})
}

// GroupTweets returns a page of a group's tweets and their replies.
func (s *Service) GroupTweets(ctx context.Context, groupID string, q Query) (Page, error) {
	return asViewer(s, func(viewer string) (Page, error) {
		return q.page(s.feeds.GroupTweets(ctx, viewer, groupID, q.inner()))
	})
}

// GroupsOf returns a page of the ids of the groups that a user is in.
func (s *Service) GroupsOf(ctx context.Context, userID string, q Query) (Names, error) {
	return asViewer(s, func(viewer string) (Names, error) {
		return publicNames(s.feeds.GroupsOf(ctx, viewer, userID, q.inner()))
	})
}

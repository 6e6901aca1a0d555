package timeline

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

const maxNameBytes = 256

// Author is a user's profile as a tweet embeds it: without the counts.
type Author struct {
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	AvatarURL string   `json:"avatar_url"`
	Metadata  Metadata `json:"metadata"`
	Protected bool     `json:"protected"`
}

// Profile is a user. Tweets includes replies and retweets. The counts are the same for every viewer.
type Profile struct {
	ID        string   `json:"id"`
	Followers int64    `json:"followers"`
	Following int64    `json:"following"`
	Tweets    int64    `json:"tweets"`
	Name      string   `json:"name"`
	AvatarURL string   `json:"avatar_url"`
	Metadata  Metadata `json:"metadata"`
	// Protected says that only followers see the user's tweets, and that a follow must be accepted.
	Protected bool `json:"protected"`
	Suspended bool `json:"suspended"`
	// Viewer is nil without a viewer.
	Viewer *UserState `json:"viewer,omitempty"`
}

// UserState is the viewer's relations with a user.
type UserState struct {
	Following  bool `json:"following"`
	FollowedBy bool `json:"followed_by"`
	// Requested says that the viewer has asked to follow the user.
	Requested bool `json:"requested"`
	Muted     bool `json:"muted"`
	Blocked   bool `json:"blocked"`
}

// Profile returns a user's profile, which is empty for a user who has never been seen. If the user blocks the
// viewer, the profile is not found. If the viewer blocks the user, it has only its ID and Viewer.
func (s *Service) Profile(ctx context.Context, userID string) (Profile, error) {
	profiles, err := s.profiles(ctx, "user_id", []string{userID})
	if len(profiles) == 0 {
		return Profile{}, cmp.Or(err, fault.NotFound.New("there is no user %q", userID))
	}
	return profiles[0], nil
}

// Profiles returns up to 200 profiles in the order asked, without those that are not found.
func (s *Service) Profiles(ctx context.Context, userIDs []string) ([]Profile, error) {
	return s.profiles(ctx, "ids", userIDs)
}

func (s *Service) profiles(ctx context.Context, field string, ids []string) ([]Profile, error) {
	err := cmp.Or(s.viewerErr, checkIDCount(ids))
	for _, id := range ids {
		err = cmp.Or(err, check.UserIn(field, id))
	}
	if err != nil {
		return nil, err
	}
	people, err := s.feeds.Profiles(ctx, s.viewer, ids)
	if err != nil {
		return nil, err
	}
	profiles := make([]Profile, len(people))
	for i, p := range people {
		profiles[i] = Profile{ID: p.Key, Followers: p.Followers, Following: p.Related[store.Follows], Tweets: p.Tweets,
			Name: p.Name, AvatarURL: p.AvatarURL, Metadata: Metadata(p.Metadata), Protected: p.Protected != 0, Suspended: p.Suspended != 0}
		if s.viewer != "" {
			profiles[i].Viewer = &UserState{p.Following, p.FollowedBy, p.Requested, p.Muted, p.Blocked}
		}
	}
	return profiles, nil
}

// ProfileChange is a change to a user's profile. What is nil stays as it is.
type ProfileChange struct {
	// Name is up to 256 bytes. AvatarURL is an http or https URL, or "".
	Name, AvatarURL *string
	// Metadata is any JSON object of up to 4 KiB. Everyone who sees the profile sees it.
	Metadata  json.RawMessage
	Protected *bool
}

func (c ProfileChange) change(key string) (*write.ProfileChange, error) {
	change := &write.ProfileChange{Key: key, Name: c.Name, AvatarURL: c.AvatarURL, Protected: c.Protected}
	metadata, err := check.Metadata(c.Metadata)
	if c.Metadata != nil {
		change.Metadata = &metadata
	}
	if c.Name != nil && *c.Name != "" {
		err = cmp.Or(err, check.Name("name", *c.Name, maxNameBytes))
	}
	if c.AvatarURL != nil && *c.AvatarURL != "" {
		err = cmp.Or(err, check.URL("avatar_url", *c.AvatarURL))
	}
	return change, err
}

// SetProfile changes a user's profile, and returns it. A viewer may change only the viewer's own.
//
// Protecting an account hides its tweets at once from all but its followers, who stay. The
// trends lose those tweets before it returns, or soon after if there are over 10,000.
func (s *Service) SetProfile(ctx context.Context, userID string, c ProfileChange) (Profile, error) {
	change, err := c.change(userID)
	if err = cmp.Or(s.viewerErr, check.User(userID), err); err != nil {
		return Profile{}, err
	}
	if change.Actor = s.viewer; s.viewer != "" && s.viewer != userID {
		return Profile{}, fault.Forbidden.New("only %q changes that profile", userID)
	}
	if err := s.writer.SetProfile(ctx, change); err != nil {
		return Profile{}, err
	}
	return s.Profile(ctx, userID)
}

// Suspend hides a user's tweets from every viewer, takes them out of the trends, and refuses
// the user's writes. Nothing is deleted. It is for the caller to decide who is a moderator.
func (s *Service) Suspend(ctx context.Context, userID string) error {
	return s.suspend(ctx, userID, true)
}

// Unsuspend undoes Suspend.
func (s *Service) Unsuspend(ctx context.Context, userID string) error {
	return s.suspend(ctx, userID, false)
}

func (s *Service) suspend(ctx context.Context, user string, on bool) error {
	if err := cmp.Or(s.viewerErr, check.User(user)); err != nil {
		return err
	}
	return s.writer.SetProfile(ctx, &write.ProfileChange{Key: user, Actor: s.viewer, Suspended: &on})
}

// Erase removes a user's tweets, deleted ones too, the user's profile, likes, bookmarks, lists, followed
// hashtags and notifications, and all relations to and from the user, for good. The user's groups stay,
// without an owner. After an error, call it again to finish.
func (s *Service) Erase(ctx context.Context, userID string) error {
	if err := check.User(userID); err != nil {
		return err
	}
	if err := s.writer.Erase(ctx, userID); err != nil {
		return err
	}
	s.feeds.Cache.Drop(ctx, userID)
	return nil
}

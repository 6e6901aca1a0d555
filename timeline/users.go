package timeline

import (
	"context"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Profile holds a user's counts. Tweets includes retweets.
type Profile struct {
	ID        string `json:"id"`
	Followers int64  `json:"followers"`
	Following int64  `json:"following"`
	Tweets    int64  `json:"tweets"`
}

// Profile returns a user's counts, which are zero for a user never seen.
func (s *Service) Profile(ctx context.Context, userID string) (Profile, error) {
	if err := check.User(userID); err != nil {
		return Profile{}, err
	}
	a, err := s.db.Account(ctx, userID)
	return Profile{ID: userID, Followers: a.Followers, Following: a.Related[store.Follows], Tweets: a.Tweets}, err
}

// Erase removes a user's tweets, deleted ones too, and all relations to and from
// the user, for good. After an error, call it again to finish.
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

package timeline

import (
	"cmp"
	"context"
)

// UserTweets returns a page of a user's own tweets and retweets.
func (s *Service) UserTweets(ctx context.Context, userID string, q Query) (Page, error) {
	w, err := newWalk(q)
	if err = cmp.Or(checkUser(userID), err); err != nil {
		return Page{}, err
	}
	if _, err := w.refresh(ctx, s.feed); err != nil {
		return Page{}, err
	}
	return s.fill(ctx, w, func(n int) (span, error) {
		ids, err := column[int64](ctx, s.read, query(`SELECT id FROM tl_tweets
			WHERE user_id = $1 AND deleted_at = 0 AND id < $2 AND id > $3 ORDER BY id DESC LIMIT $4`, userID, w.before, w.after, n+1))
		return spanOf(ids, w.after, n), err
	}, func(item) bool { return true })
}

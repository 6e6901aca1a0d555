package feed

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

// NamePage is a page of user ids, group ids, names of lists or hashtags.
type NamePage struct {
	IDs        []string
	NextCursor string
}

func namePageOf(page []*string, next string, err error) (NamePage, error) {
	if err != nil {
		return NamePage{}, err
	}
	ids := make([]string, len(page))
	for i, id := range page {
		ids[i] = *id
	}
	return NamePage{ids, next}, nil
}

// filterUsers returns, at the index of each user, a pointer to that user, or nil if there is a block between
// the user and the viewer.
func (f *Feeds) filterUsers(ctx context.Context, viewer string, users []string) ([]*string, error) {
	asked := accountsToAsk{}
	for _, user := range users {
		asked.add(user, nil)
	}
	circle, err := f.circle(ctx, Viewer{ID: viewer}, asked)
	shown := make([]*string, len(users))
	for i, user := range users {
		if circle.Knows(changelog.HashUser(user)) {
			shown[i] = &users[i]
		}
	}
	return shown, err
}

// knows checks a user id, and reports whether the viewer may learn of that user, which a block in either
// direction forbids.
func (f *Feeds) knows(ctx context.Context, viewer, user string) (bool, error) {
	if err := check.User(user); err != nil {
		return false, err
	}
	shown, err := f.filterUsers(ctx, viewer, []string{user})
	return shown[0] != nil, err
}

// NameSource reads the other ends of an account's relations of a kind, in bytewise order. It returns the n
// that follow after.
type NameSource func(ctx context.Context, key string, k store.Kind, after string, n int) ([]string, error)

// Related returns a page of the other ends of a user's relations of a kind.
func (f *Feeds) Related(ctx context.Context, viewer, user string, k store.Kind, names NameSource, q Query) (NamePage, error) {
	known, err := f.knows(ctx, viewer, user)
	if err != nil {
		return NamePage{}, err
	}
	if k == store.Blocks && viewer == user {
		viewer = ""
	}
	return nameList(q, func(after string, n int) ([]string, error) {
		if !known {
			return nil, nil
		}
		return names(ctx, user, k, after, n)
	}, func(users []string) ([]*string, error) { return f.filterUsers(ctx, viewer, users) })
}

func nameList(q Query, source func(after string, n int) ([]string, error), filter func([]string) ([]*string, error)) (NamePage, error) {
	limit, limitErr := q.listSize()
	after, cursorErr := cursor.ParseUser(q.Cursor)
	if err := cmp.Or(limitErr, cursorErr); err != nil {
		return NamePage{}, err
	}
	page, resume, err := list[string, string]{filter: filter, next: func(last *string, n int) ([]string, error) {
		return source(*cmp.Or(last, &after), n)
	}}.gather(limit)
	if resume == nil {
		return namePageOf(page, "", err)
	}
	return namePageOf(page, cursor.AfterUser(*resume), err)
}

// Likers returns a page of those who have liked a tweet, the last one first.
func (f *Feeds) Likers(ctx context.Context, viewer, reference string, q Query) (NamePage, error) {
	it, err := f.Find(ctx, viewer, "id", reference)
	if err != nil {
		return NamePage{}, err
	}
	source := func(before int64, n int) ([]store.Listed, error) { return f.DB.Likers(ctx, it.Shown().ID, before, n) }
	return namePageOf(gatherOrdered(q, span.Top, source, func(rows []store.Listed) ([]*string, error) {
		users := make([]string, len(rows))
		for i, row := range rows {
			users[i] = row.User
		}
		return f.filterUsers(ctx, viewer, users)
	}))
}

// Retweeters returns a page of the authors of those retweets of a tweet that a viewer sees, the last one first.
func (f *Feeds) Retweeters(ctx context.Context, viewer, reference string, q Query) (NamePage, error) {
	it, err := f.Find(ctx, viewer, "id", reference)
	if err != nil {
		return NamePage{}, err
	}
	source := func(before int64, n int) ([]store.Listed, error) { return f.DB.Retweets(ctx, it.Shown().ID, before, n) }
	return namePageOf(gatherOrdered(q, span.Top, source, func(rows []store.Listed) ([]*string, error) {
		retweets, err := f.filterTweets(ctx, Viewer{ID: viewer}, rows)
		users := make([]*string, len(rows))
		for i, retweet := range retweets {
			if retweet != nil {
				users[i] = &rows[i].User
			}
		}
		return users, err
	}))
}

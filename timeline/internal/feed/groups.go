package feed

import (
	"cmp"
	"context"
	"maps"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// Group returns a group that a viewer sees, and whether the viewer is a member.
func (f *Feeds) Group(ctx context.Context, viewer, id string) (g store.Profile, member bool, err error) {
	if err := check.Group("id", id); err != nil {
		return g, false, err
	}
	key := store.GroupKey(id)
	groups, circle, err := f.groups(ctx, viewer, []string{key})
	g, found := groups[key]
	if !found {
		return g, false, cmp.Or(err, check.NoGroup(id))
	}
	if g.Owner != "" {
		if known, err := f.knows(ctx, viewer, g.Owner); err != nil {
			return g, false, err
		} else if !known {
			g.Owner = ""
		}
	}
	return g, circle != nil && circle.Followed.Has(changelog.HashUser(key)), nil
}

// groups returns those of some groups that exist and that a viewer sees.
func (f *Feeds) groups(ctx context.Context, viewer string, keys []string) (map[string]store.Profile, *privacy.Circle, error) {
	groups, err := f.DB.Profiles(ctx, keys)
	if err != nil {
		return nil, nil, err
	}
	asked := accountsToAsk{}
	for key := range groups {
		asked[key] = true
	}
	circle, err := f.circle(ctx, Viewer{ID: viewer}, asked)
	if err != nil {
		return nil, nil, err
	}
	maps.DeleteFunc(groups, func(key string, g store.Profile) bool {
		group := tweetcache.Account{Profile: g, Hash: changelog.HashUser(key)}
		return g.Version == 0 || g.Suspended != 0 || !circle.Sees(group.Gate(), nil)
	})
	return groups, circle, nil
}

// Members returns a page of a group's members.
func (f *Feeds) Members(ctx context.Context, viewer, id string, q Query) (NamePage, error) {
	g, _, err := f.Group(ctx, viewer, id)
	if err != nil {
		return NamePage{}, err
	}
	return nameList(q, func(after string, n int) ([]string, error) { return f.DB.Sources(ctx, g.Key, store.Joins, after, n) },
		func(users []string) ([]*string, error) { return f.filterUsers(ctx, viewer, users) })
}

// GroupsOf returns a page of the ids of a user's groups that a viewer sees.
func (f *Feeds) GroupsOf(ctx context.Context, viewer, user string, q Query) (NamePage, error) {
	known, err := f.knows(ctx, viewer, user)
	if err != nil {
		return NamePage{}, err
	}
	return nameList(q, func(after string, n int) (ids []string, err error) {
		if known {
			ids, err = f.DB.Targets(ctx, user, store.Joins, store.GroupKey(after), n)
		}
		for i, key := range ids {
			ids[i], _ = store.GroupID(key)
		}
		return ids, err
	}, func(ids []string) ([]*string, error) {
		keys, shown := make([]string, len(ids)), make([]*string, len(ids))
		for i, id := range ids {
			keys[i] = store.GroupKey(id)
		}
		groups, _, err := f.groups(ctx, viewer, keys)
		for i, key := range keys {
			if _, seen := groups[key]; seen {
				shown[i] = &ids[i]
			}
		}
		return shown, err
	})
}

// GroupTweets returns a page of a group's tweets.
func (f *Feeds) GroupTweets(ctx context.Context, viewer, id string, q Query) (Page, error) {
	g, _, err := f.Group(ctx, viewer, id)
	if err != nil {
		return Page{}, err
	}
	return f.tweetsBy(ctx, Viewer{ID: viewer, Mutes: true}, g.Key, q)
}

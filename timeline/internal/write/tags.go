package write

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
)

// TagFollow is a request that a user follow a folded hashtag.
type TagFollow struct {
	User, Tag string
	result    Result
}

// FollowTag makes a user follow a hashtag.
func (w *Writer) FollowTag(ctx context.Context, f *TagFollow) error {
	if err := w.checkNewUsers(ctx, [2]namedUser{{"user_id", f.User}}); err != nil {
		return err
	}
	err := w.withOwnerLocked(ctx, f.User, func(t *txn) error { return t.followTags([]*TagFollow{f}) })
	return cmp.Or(err, f.result.Refusal)
}

// UnfollowTag undoes FollowTag.
func (w *Writer) UnfollowTag(ctx context.Context, user, tag string) error {
	return w.withOwnerLocked(ctx, user, func(t *txn) error {
		return t.unfollowTags(user, func(followed string) bool { return followed == tag })
	})
}

// ImportTagFollows stores followed hashtags in steps. After an error, earlier steps stay stored.
func (w *Writer) ImportTagFollows(ctx context.Context, follows []*TagFollow) ([]Result, error) {
	return importOwned(ctx, w, follows, func(f *TagFollow) string { return f.User }, (*txn).followTags, func(f *TagFollow) Result { return f.result })
}

func (t *txn) followedTags(user string) ([]string, error) {
	return t.Targets(t.ctx, user, store.FollowsTag, "", check.MaxFollowedTags)
}

// followTags gives each request its result, in order. The users must be locked.
func (t *txn) followTags(follows []*TagFollow) error {
	followed := newNameSets(check.MaxFollowedTags, t.followedTags)
	var fresh []store.Pair
	for _, f := range follows {
		added, full, err := followed.add(f.User, f.Tag)
		switch f.result = (Result{Stored: added}); {
		case err != nil:
			return err
		case full:
			f.result.Refusal = fault.Invalid.New("user_id %q may follow at most %d hashtags", f.User, check.MaxFollowedTags)
		case added:
			fresh = append(fresh, store.Pair{User: f.User, Target: f.Tag})
			t.logRelated(f.User)
		}
	}
	return t.InsertTagFollows(t.ctx, fresh)
}

// unfollowTags ends a locked user's follows of the hashtags that are chosen.
func (t *txn) unfollowTags(user string, chosen func(tag string) bool) error {
	tags, err := t.followedTags(user)
	if err != nil {
		return err
	}
	var ended []store.Pair
	for _, tag := range slices.DeleteFunc(tags, func(tag string) bool { return !chosen(tag) }) {
		ended = append(ended, store.Pair{User: user, Target: tag})
		t.logRelated(user)
	}
	return t.DeleteTagFollows(t.ctx, ended)
}

// unfollowAllTags is the step of an erasure that ends the user's follows of hashtags.
func (w *Writer) unfollowAllTags(ctx context.Context, user string) (found bool, err error) {
	tags, err := w.db.Targets(ctx, user, store.FollowsTag, "", 1)
	if err != nil || len(tags) == 0 {
		return false, err
	}
	return true, w.transactAlone(ctx, func(t *txn) error {
		if err := t.lockOwners(user); err != nil {
			return err
		}
		return t.unfollowTags(user, func(string) bool { return true })
	})
}

// logTagged logs a Tagged change for each hashtag of the tweet whose change was just logged. It skips a tweet
// whose group is locked and private, since such a group never becomes public.
func (t *txn) logTagged(tweet *store.Tweet, tags []hashtag.Tag) {
	if group := t.accounts[tweet.Source()]; tweet.Group != "" && group != nil && group.Protected != 0 {
		return
	}
	if tweet.MayJoinByTag() {
		for _, tag := range tags {
			t.log(changelog.TaggedChange(tweet.ID, tag.Key))
		}
	}
}

package feed

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// InHome reports whether a tweet belongs in the viewer's home, if it may be seen at all. It needs the whole Circle.
func (v Viewer) InHome(it *tweetcache.Item) bool {
	return v.Circle.Receives(it.Source, it.Ties()) || joinsByTag(it, v.Circle.Tags)
}

// joinsByTag reports whether a tweet is in the homes of those who follow some hashtags.
func joinsByTag(it *tweetcache.Item, tags []string) bool {
	return len(tags) > 0 && it.MayJoinByTag() && privacy.Public(it.Gates) &&
		slices.ContainsFunc(it.Hashtags, func(tag string) bool { return slices.Contains(tags, tag) })
}

// nextWithTags adds the tweets of followed hashtags to the candidates of next.
func (h *home) nextWithTags(n int) (span.Span, error) {
	found, err := h.next(n)
	if err != nil || len(h.viewer.Circle.Tags) == 0 {
		return found, err
	}
	h.tagged, err = h.Tags.Newest(h.ctx, h.viewer.Circle.Tags, h.Before, max(h.after, found.Floor), n)
	return span.Merge(h.Before, n, found, h.tagged), err
}

// TagsOf returns a page of the hashtags that a user follows.
func (f *Feeds) TagsOf(ctx context.Context, user string, q Query) (People, error) {
	return f.ownNames(ctx, user, store.FollowsTag, q)
}

// FollowedTags returns all the hashtags that a user follows, folded and in order.
func (f *Feeds) FollowedTags(ctx context.Context, user string) ([]string, error) {
	return f.DB.Targets(ctx, user, store.FollowsTag, "", check.MaxFollowedTags)
}

// NewestTagged returns the newest n tweets above an id that a folded hashtag brings into homes, as of the
// log's last refresh. They are public, but not yet sifted for any viewer. It returns fewer once it has
// passed over maxStride others.
func (f *Feeds) NewestTagged(ctx context.Context, tag string, after int64, n int) (found []*tweetcache.Item, err error) {
	tags := []string{tag}
	for before, loaded := int64(span.Top), 0; len(found) < n && before-1 > after && loaded-len(found) < maxStride; {
		candidates, tagsErr := f.Tags.Newest(ctx, tags, before, after, max(n, defaultLimit))
		items, err := f.Tweets.Items(ctx, candidates.IDs)
		if err = cmp.Or(tagsErr, err); err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(items, func(it *tweetcache.Item) bool { return !joinsByTag(it, tags) })...)
		before, loaded = candidates.Floor+1, loaded+len(candidates.IDs)
	}
	return found[:min(len(found), n)], nil
}

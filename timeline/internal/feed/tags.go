package feed

import (
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/engagement"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/rank"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// Of the newest taggedScanned tweets of a reader's hashtags, the hottest taggedHints are candidates for
// For you. The hashtags have equal shares of both, so that a busy one does not crowd out a quiet one.
const taggedScanned, taggedHints = 800, 60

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
func (f *Feeds) TagsOf(ctx context.Context, user string, q Query) (NamePage, error) {
	return f.ownNames(ctx, user, store.FollowsTag, q)
}

// tagHints returns candidates among the public tweets of the hashtags that a viewer follows. They have not
// been through Filter yet.
func (d *Discovery) tagHints(ctx context.Context, v Viewer, g *rank.Graph) ([]rank.Hint, error) {
	tags := v.Circle.Tags
	if len(tags) == 0 || d.Weights[rank.Hashtag] == 0 {
		return nil, nil
	}
	lists, err := d.Tags.Recent(ctx, tags)
	if err != nil {
		return nil, err
	}
	var ids []int64
	floor := engagement.Floor(d.Now())
	for _, tag := range tags {
		recent := lists[tag].Between(span.Top, floor).First(taggedScanned / len(tags))
		ids = append(ids, g.Hottest(recent.IDs, max(taggedHints/len(tags), 1), writtenAt)...)
	}
	items, err := d.Tweets.Items(ctx, span.Of(ids, 0).IDs)
	var hints []rank.Hint
	for _, it := range items {
		if joinsByTag(it, tags) {
			hints = append(hints, hintOf(it, rank.Hashtag))
		}
	}
	return hints, err
}

func writtenAt(id int64) int64 { return snowflake.Time(id).UnixMilli() }

package feed

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

const (
	// collapseWindow is how long a tweet in a home keeps retweets of it out.
	collapseWindow = 24 * time.Hour
	// To find a tweet's retweets in a home, all its retweets are read. But if it has more than fewRetweets,
	// and more than the reader follows accounts, each followed account's retweet is looked up instead.
	fewRetweets = 200
)

// collapse leaves out a retweet if the same tweet appeared in the home within collapseWindow before it,
// either as itself or as another retweet. The result does not depend on where a page starts.
func (h *home) collapse(items []*tweetcache.Item) ([]*tweetcache.Item, error) {
	originals := map[int64]*tweetcache.Item{}
	for _, it := range items {
		if it.Of != nil {
			originals[it.Of.ID] = it.Of
		}
	}
	retweets, err := h.retweetsOf(originals)
	if err != nil {
		return nil, err
	}
	others, err := h.visible(h.ctx, h.viewer, append(retweets, slices.Collect(maps.Keys(originals))...))
	if err != nil {
		return nil, err
	}
	appearances := map[int64][]int64{}
	for _, it := range others {
		if h.viewer.InHome(it) {
			appearances[it.Shown().ID] = append(appearances[it.Shown().ID], it.ID)
		}
	}
	return slices.DeleteFunc(items, func(it *tweetcache.Item) bool {
		return it.Of != nil && slices.ContainsFunc(appearances[it.Of.ID], func(id int64) bool {
			return id < it.ID && snowflake.Time(it.ID).Sub(snowflake.Time(id)) <= collapseWindow
		})
	}), nil
}

// retweetsOf returns the ids of the retweets of originals by those whom the reader follows.
// It may leave out a tweet's only retweet.
func (h *home) retweetsOf(originals map[int64]*tweetcache.Item) (ids []int64, err error) {
	var few, many []int64
	var users []string
	for id, it := range originals {
		if it.Retweets > int64(max(fewRetweets, h.viewer.Circle.Followed.Len())) {
			if h.names == nil {
				if h.names, err = LoadReader(h.ctx, h.DB.Queries, h.user); err != nil {
					return nil, err
				}
			}
			many, users = append(many, slices.Repeat([]int64{id}, len(h.names.Included))...), append(users, h.names.Included...)
		} else if it.Retweets > 1 {
			few = append(few, id)
		}
	}
	all, err := h.DB.RetweetsOf(h.ctx, few, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	followed, err := h.DB.RetweetsBy(h.ctx, many, users)
	all = slices.DeleteFunc(all, func(r store.Retweet) bool { return !h.viewer.Circle.Followed.Has(changelog.HashUser(r.User)) })
	return store.RetweetIDs(append(all, followed...)), err
}

package timeline

import (
	"encoding/json"
	"time"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

var noMetadata = json.RawMessage("{}")

// optional returns nil for the zero value.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return new(value)
}

// storedTweet returns the part of a tweet that its own row holds.
func storedTweet(row *store.Tweet, hashtags []string, entities []Entity) Tweet {
	t := Tweet{
		ID: ID(row.ID), UserID: row.User, Text: row.Text, Hashtags: hashtags, Entities: entities, Media: []Media{}, Metadata: noMetadata,
		ExternalID: optional(row.External), CreatedAt: snowflake.Time(row.ID), Visibility: visibilityOf(row), Group: optional(row.Group),
		Mentions: row.Mentioned(), ReplyTo: optional(ID(row.ReplyTo)), IsQuote: row.QuoteOf != 0,
		RetweetCount: row.Retweets, ReplyCount: row.Replies, QuoteCount: row.Quotes,
	}
	if row.Media != "" {
		t.Media = decodeMedia(row.Media)
	}
	if row.Metadata != "" {
		t.Metadata = json.RawMessage(row.Metadata)
	}
	if row.EditedAt != 0 {
		t.EditedAt = new(time.UnixMilli(row.EditedAt).UTC())
	}
	return t
}

func visibilityOf(row *store.Tweet) Visibility {
	if row.FollowersOnly {
		return FollowersOnly
	}
	return Public
}

func decodeMedia(stored string) (media []Media) {
	_ = json.Unmarshal([]byte(stored), &media) // Written by json.Marshal.
	return media
}

func hashtagsOf(text string) []string {
	keys := []string{}
	for _, tag := range hashtag.Extract(text) {
		keys = append(keys, tag.Key)
	}
	return keys
}

func publicAuthor(p *store.Profile) Author {
	return Author{ID: p.Key, Name: p.Name, AvatarURL: p.AvatarURL, Metadata: Metadata(p.Metadata), Protected: p.Protected != 0}
}

// publicItem returns a completed item as callers see it.
func publicItem(it *tweetcache.Item) Tweet {
	t := storedTweet(it.Tweet, it.Hashtags, it.Entities.([]Entity))
	t.Author, t.Reason = publicAuthor(&it.Author().Profile), it.Reason
	if it.Of != nil {
		t.RetweetOf = new(publicItem(it.Of))
	}
	if it.Quote != nil {
		t.QuoteOf = new(publicItem(it.Quote))
	}
	if it.Marks != nil {
		t.LikeCount, t.Reactions = it.Marks.Likes, it.Marks.ByEmoji
	}
	if s := it.Shown().State; s != nil {
		t.Viewer = &TweetState{Liked: s.Liked, Reaction: optional(s.Reaction), RetweetID: optional(ID(s.Retweet)), Bookmarked: s.Bookmarked}
	}
	return t
}

func publicItems(items []*tweetcache.Item) []Tweet {
	tweets := make([]Tweet, len(items))
	for i, it := range items {
		tweets[i] = publicItem(it)
	}
	return tweets
}

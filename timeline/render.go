package timeline

import (
	"encoding/json"
	"strconv"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

var noMetadata = json.RawMessage("{}")

// publicTweet returns a stored tweet as callers see it, without its original.
func publicTweet(row *store.Tweet, hashtags []string) Tweet {
	t := Tweet{
		ID: ID(row.ID), UserID: row.User, Text: row.Text, Hashtags: hashtags, Media: []Media{},
		Metadata: noMetadata, CreatedAt: snowflake.Time(row.ID), RetweetCount: row.Retweets,
	}
	if row.Media != "" {
		t.Media = decodeMedia(row.Media)
	}
	if row.Metadata != "" {
		t.Metadata = json.RawMessage(row.Metadata)
	}
	if row.External != "" {
		t.ExternalID = new(row.External)
	}
	return t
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

func publicItem(it tweetcache.Item) Tweet {
	t := publicTweet(it.Tweet, it.Hashtags)
	if it.Of != nil {
		t.RetweetOf = new(publicTweet(it.Of.Tweet, it.Of.Hashtags))
	}
	return t
}

func publicItems(items []tweetcache.Item) []Tweet {
	tweets := make([]Tweet, len(items))
	for i, it := range items {
		tweets[i] = publicItem(it)
	}
	return tweets
}

// render encodes a tweet up to the value of retweet_of, so that an original is
// encoded once however many retweets embed it.
func render(row *store.Tweet) tweetcache.Rendering {
	t := publicTweet(row, hashtagsOf(row.Text))
	t.RetweetCount = 0
	encoded, _ := json.Marshal(t) // Its metadata was checked when it was stored.
	return tweetcache.Rendering{JSON: encoded[:max(len(encoded)-len(`null,"retweet_count":0}`), 0)], Hashtags: t.Hashtags}
}

// appendItem completes what render began.
func appendItem(dst []byte, it tweetcache.Item) []byte {
	dst = append(dst, it.JSON...)
	if it.Of != nil {
		dst = appendItem(dst, tweetcache.Item{Entry: it.Of})
	} else {
		dst = append(dst, "null"...)
	}
	dst = append(dst, `,"retweet_count":`...)
	return append(strconv.AppendInt(dst, it.Retweets, 10), '}')
}

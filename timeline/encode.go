package timeline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"

	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// authorMember marks where a tweet's JSON stops depending on the tweet's own row alone.
const authorMember = `,"author":`

// encodeTweet encodes the start of a tweet's JSON, up to and including authorMember. The result is cached,
// and appendItem adds the rest for each page.
func encodeTweet(row *store.Tweet) tweetcache.Rendering {
	t := storedTweet(row, hashtagsOf(row.Text), entitiesOf(row))
	encoded, _ := json.Marshal(t) // Its metadata was checked when it was stored.
	encoded = bytes.Clone(encoded[:bytes.LastIndex(encoded, []byte(authorMember))+len(authorMember)])
	return tweetcache.Rendering{JSON: encoded, Hashtags: t.Hashtags, Entities: t.Entities, EntityCount: len(t.Entities)}
}

func encodeAuthor(p *store.Profile) []byte {
	encoded, _ := json.Marshal(publicAuthor(p)) // Its metadata was checked when it was stored.
	return encoded
}

// appendItem appends what json.Marshal would give for publicItem(it), or null.
func appendItem(dst []byte, it *tweetcache.Item) []byte {
	if it == nil {
		return append(dst, "null"...)
	}
	dst = append(append(dst, it.JSON...), it.Author().JSON...)
	dst = appendItem(append(dst, `,"retweet_of":`...), it.Of)
	dst = appendItem(append(dst, `,"quote_of":`...), it.Quote)
	var marks store.MarkCounts
	if it.Marks != nil {
		marks = it.Marks.MarkCounts
	}
	dst = strconv.AppendInt(append(dst, `,"like_count":`...), marks.Likes, 10)
	dst = append(append(dst, `,"reactions":`...), cmp.Or(marks.Reactions, "{}")...)
	if s := it.Shown().State; s != nil {
		dst = appendState(append(dst, `,"viewer":`...), s)
	}
	if it.Reason != "" {
		dst = wire.AppendString(append(dst, `,"reason":`...), it.Reason)
	}
	return append(dst, '}')
}

func appendState(dst []byte, s *tweetcache.State) []byte {
	dst = strconv.AppendBool(append(dst, `{"liked":`...), s.Liked)
	dst = appendOptional(append(dst, `,"reaction":`...), s.Reaction)
	if dst = append(dst, `,"retweet_id":`...); s.Retweet == 0 {
		dst = append(dst, "null"...)
	} else {
		dst = append(strconv.AppendInt(append(dst, '"'), s.Retweet, 10), '"')
	}
	return append(strconv.AppendBool(append(dst, `,"bookmarked":`...), s.Bookmarked), '}')
}

// appendOptional appends a string, or null for "".
func appendOptional(dst []byte, text string) []byte {
	if text == "" {
		return append(dst, "null"...)
	}
	return wire.AppendString(dst, text)
}

package timeline

import (
	"encoding/json"
	"strconv"

	"github.com/trendline/trendline/internal/platform/wire"
)

// entry is a tweet as the mirror keeps it: ready to return and ready to send.
// It never changes; a new retweet count makes a new entry.
type entry struct {
	tweet         Tweet
	seq, original int64
	author        uint64 // hashed
	deleted       bool
	// encoded is the tweet's JSON up to the value of retweet_of, so that an
	// original is encoded once however many retweets embed it.
	encoded []byte
}

func newEntry(r *record) *entry {
	if !r.live() {
		return &entry{deleted: true}
	}
	t := r.tweet()
	t.RetweetCount = 0
	encoded, _ := json.Marshal(t) // Its metadata was checked when it was stored.
	t.RetweetCount = r.retweets
	encoded = encoded[:max(len(encoded)-len(`null,"retweet_count":0}`), 0)]
	return &entry{tweet: t, seq: r.seq, original: r.original, author: hashUser(r.user), encoded: encoded}
}

func (e *entry) weight() int { return 400 + 2*len(e.encoded) }

// item is a live tweet, with its original if it is a retweet.
type item struct {
	*entry
	of *entry
}

func (it item) public() Tweet {
	t := it.tweet
	if it.of != nil {
		t.RetweetOf = new(it.of.tweet)
	}
	return t
}

func (it item) appendJSON(dst []byte) []byte {
	dst = append(dst, it.encoded...)
	if it.of != nil {
		dst = item{entry: it.of}.appendJSON(dst)
	} else {
		dst = append(dst, "null"...)
	}
	dst = append(dst, `,"retweet_count":`...)
	return append(strconv.AppendInt(dst, it.tweet.RetweetCount, 10), '}')
}

// AppendJSON appends the page as the HTTP API sends it, far faster than
// encoding/json. It copies encodings made when the tweets were loaded, so it
// ignores any change to p.Tweets: marshal a page that you have changed.
func (p Page) AppendJSON(dst []byte) []byte {
	dst = append(dst, `{"tweets":[`...)
	for i, it := range p.items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = it.appendJSON(dst)
	}
	return p.appendEnd(append(dst, ']'))
}

// MarshalJSON gives the form of AppendJSON, for the tweets that p holds now.
func (p Page) MarshalJSON() ([]byte, error) {
	tweets, err := json.Marshal(append([]Tweet{}, p.Tweets...))
	if err != nil {
		return nil, err
	}
	return p.appendEnd(append([]byte(`{"tweets":`), tweets...)), nil
}

func (p Page) appendEnd(dst []byte) []byte {
	dst = append(dst, `,"next_cursor":`...)
	if p.NextCursor == "" {
		dst = append(dst, "null"...)
	} else {
		dst = wire.AppendString(dst, p.NextCursor)
	}
	if p.PollID != "" {
		dst = wire.AppendString(append(dst, `,"poll_id":`...), p.PollID)
	}
	return append(dst, '}')
}

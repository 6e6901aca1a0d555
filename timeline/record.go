package timeline

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/search"
	"github.com/trendline/trendline/internal/snowflake"
)

// maxCountedTagBytes is the longest item that a top-K engine takes.
const maxCountedTagBytes = 512

// record is a row of tl_tweets.
type record struct {
	id, seq                     int64
	user, text, media, metadata string
	external, rowKey            string
	original, retweets          int64
	deletedAt                   int64

	fresh bool // not in SQL yet
}

const recordColumns = `t.id, t.seq, t.user_id, t.text, t.media, t.metadata, t.external_id, t.row_key, t.retweet_of, t.retweet_count, t.deleted_at`

// tweetsWhere selects the tweets t that meet a condition with a row of v.
func tweetsWhere(condition string) statement { return probe(recordColumns, "tl_tweets", condition) }

func byID(ids []int64) statement { return tweetsWhere(`t.id = v.id`).over("id", ids) }

func byExternalID(ids []string) statement {
	return tweetsWhere(`t.external_id = v.id AND t.external_id <> ''`).over("id", ids)
}

func (r reference) lookup() statement {
	if r.external != "" {
		return byExternalID([]string{r.external})
	}
	return byID([]int64{r.id})
}

// records runs a query for recordColumns.
func (st store) records(ctx context.Context, s statement) ([]*record, error) {
	var r record
	var found []*record
	err := st.each(ctx, s, func() { found = append(found, new(r)) },
		&r.id, &r.seq, &r.user, &r.text, &r.media, &r.metadata, &r.external, &r.rowKey, &r.original, &r.retweets, &r.deletedAt)
	return found, err
}

func (r *record) live() bool { return r != nil && r.deletedAt == 0 }

// tweet returns the record as callers see it, without its original.
func (r *record) tweet() Tweet {
	t := Tweet{
		ID: ID(r.id), UserID: r.user, Text: r.text, Hashtags: []string{}, Media: r.mediaList(),
		Metadata: json.RawMessage("{}"), CreatedAt: snowflake.Time(r.id), RetweetCount: r.retweets,
	}
	for _, tag := range hashtag.Extract(r.text) {
		t.Hashtags = append(t.Hashtags, tag.Key)
	}
	if r.metadata != "" {
		t.Metadata = json.RawMessage(r.metadata)
	}
	if r.external != "" {
		t.ExternalID = new(r.external)
	}
	return t
}

func (r *record) mediaList() []Media {
	media := []Media{}
	if r.media != "" {
		_ = json.Unmarshal([]byte(r.media), &media) // Written by json.Marshal.
	}
	return media
}

// appendCounts adds what the tweet counts for, n times. tags are its hashtags.
func (r *record) appendCounts(counts []Count, tags []hashtag.Tag, n int64) []Count {
	at := snowflake.Time(r.id)
	if r.original != 0 {
		return append(counts, Count{Category: "retweet", Item: strconv.FormatInt(r.original, 10), UserID: r.user, Time: at, N: n})
	}
	for _, tag := range tags {
		if len(tag.Key) <= maxCountedTagBytes {
			counts = append(counts, Count{Category: "hashtag", Item: tag.Key, Spelling: tag.Spelling, UserID: r.user, Time: at, N: n})
		}
	}
	return counts
}

// termsOf returns the search index's keys for a text.
func termsOf(text string) []int64 { return hashTokens(search.Tokens(text)) }

// hashTokens may give two tokens one term, since every candidate is checked
// against its text.
func hashTokens(tokens []string) []int64 {
	terms := make([]int64, len(tokens))
	for i, token := range tokens {
		terms[i] = int64(xxh3.HashString(token))
	}
	return terms
}

package server

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/timeline"
)

// countTweets is the timelines' hook. It adds the counts of hashtags and retweets to the event log, in the
// transaction that stores their tweets.
func (s *Server) countTweets(ctx context.Context, tx *sql.Tx, counts []timeline.Count) error {
	return s.tallyTweets(ctx, tx, slices.Values(counts))
}

// tallyTweets adds counts to the event log in a transaction. The timelines' tally calls it for links, phrases
// and likes.
func (s *Server) tallyTweets(ctx context.Context, tx *sql.Tx, counts iter.Seq[timeline.Count]) error {
	return s.Pipeline.AddTx(ctx, tx, func(yield func(ingest.Event) bool) {
		counts(func(c timeline.Count) bool {
			return yield(ingest.Event{Category: c.Category, Item: cmp.Or(c.Spelling, c.Item), Time: c.Time, Count: c.N, UserID: c.UserID, Fields: c.Scopes})
		})
	})
}

// scopeTweets chooses the scopes of new tweets by their metadata.
func (s *Server) scopeTweets(ctx context.Context, tx *sql.Tx, category string, metadata []string) ([]string, error) {
	return s.Pipeline.ScopesTx(ctx, tx, category, len(metadata), func(i int, names []string) string { return metadataFields(metadata[i], names) })
}

// metadataFields returns the named members of a tweet's metadata, as an event's fields.
// Trends never refuse a tweet, so a value that no scope can have is taken as absent.
func metadataFields(metadata string, names []string) string {
	var fields []byte
	for name, member := range gjson.Parse(metadata).ForEach {
		if !slices.Contains(names, name.Str) {
			continue
		}
		value := member.Raw
		if member.Type == gjson.String {
			value = member.Str
		}
		if member.Type == gjson.Null || member.Type == gjson.JSON || record.CheckFieldValue(value) != nil {
			value = ""
		}
		fields = record.AppendField(fields, name.Str, value)
	}
	return string(fields)
}

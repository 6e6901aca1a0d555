package timeline

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// exportStep is how many rows one query reads. No connection is held between
// queries, so a slow consumer costs the database nothing.
const exportStep = 2000

// ExportTweets yields the live tweets that were published before the call: first
// originals, then retweets, each oldest first. An error ends it.
func (s *Service) ExportTweets(ctx context.Context) iter.Seq2[TweetRow, error] {
	return func(yield func(TweetRow, error) bool) {
		head, err := s.log.Refresh(ctx)
		for _, retweets := range []bool{false, true} {
			for after, more := int64(0), true; more && err == nil; {
				var found []*store.Tweet
				if found, err = s.db.TweetsAfter(ctx, after, retweets, exportStep); err != nil {
					break
				}
				for _, t := range found {
					if after = t.ID; t.Offset <= head.Seq && !yield(exportedRow(t), nil) {
						return
					}
				}
				more = len(found) == exportStep
			}
		}
		if err != nil {
			yield(TweetRow{}, err)
		}
	}
}

func exportedRow(t *store.Tweet) TweetRow {
	row := TweetRow{ID: ID(t.ID), UserID: t.User, Text: t.Text, ExternalID: t.External, CreatedAt: snowflake.Time(t.ID)}
	if t.Media != "" {
		row.Media = decodeMedia(t.Media)
	}
	if t.Metadata != "" {
		row.Metadata = json.RawMessage(t.Metadata)
	}
	if t.Original != 0 {
		row.RetweetOf = ID(t.Original).String()
	}
	return row
}

// ExportRelations yields all follows, mutes or blocks. An error ends it.
func (s *Service) ExportRelations(ctx context.Context, rel Relation) iter.Seq2[RelationRow, error] {
	return func(yield func(RelationRow, error) bool) {
		k, err := rel.kind()
		var last store.Pair
		for more := true; more && err == nil; {
			var found []store.Pair
			found, err = s.db.RelationsAfter(ctx, k, last, exportStep)
			for _, last = range found {
				if !yield(RelationRow{last.User, last.Target}, nil) {
					return
				}
			}
			more = len(found) == exportStep
		}
		if err != nil {
			yield(RelationRow{}, err)
		}
	}
}

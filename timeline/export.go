package timeline

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/trendline/trendline/internal/snowflake"
)

// exportStep is how many rows one query reads. No connection is held between
// queries, so a slow consumer costs the database nothing.
const exportStep = 2000

// ExportTweets yields the live tweets that were published before the call: first
// originals, then retweets, each oldest first. An error ends it.
func (s *Service) ExportTweets(ctx context.Context) iter.Seq2[TweetRow, error] {
	return func(yield func(TweetRow, error) bool) {
		head, err := s.feed.refresh(ctx)
		if err != nil {
			yield(TweetRow{}, err)
			return
		}
		for _, pass := range []string{"t.retweet_of + 0 = 0", "t.retweet_of + 0 <> 0"} { // "+ 0" keeps to the primary key.
			for after, more := int64(0), true; more; {
				found, err := s.read.records(ctx, query(`SELECT `+recordColumns+` FROM tl_tweets t
					WHERE t.id > $1 AND t.seq <= $2 AND t.deleted_at + 0 = 0 AND `+pass+` ORDER BY t.id LIMIT $3`, after, head.Seq, exportStep))
				if err != nil {
					yield(TweetRow{}, err)
					return
				}
				for _, r := range found {
					if after = r.id; !yield(r.row(), nil) {
						return
					}
				}
				more = len(found) == exportStep
			}
		}
	}
}

func (r *record) row() TweetRow {
	row := TweetRow{ID: ID(r.id), UserID: r.user, Text: r.text, ExternalID: r.external, CreatedAt: snowflake.Time(r.id)}
	if r.media != "" {
		row.Media = r.mediaList()
	}
	if r.metadata != "" {
		row.Metadata = json.RawMessage(r.metadata)
	}
	if r.original != 0 {
		row.RetweetOf = ID(r.original).String()
	}
	return row
}

// ExportRelations yields all follows, mutes or blocks. An error ends it.
func (s *Service) ExportRelations(ctx context.Context, rel Relation) iter.Seq2[RelationRow, error] {
	return func(yield func(RelationRow, error) bool) {
		k, err := rel.kind()
		var last RelationRow
		for more := true; more && err == nil; {
			var found []RelationRow
			err = s.read.each(ctx, query(`SELECT user_id, target_id FROM tl_relations
				WHERE (user_id, kind, target_id) > ($1, $2, $3) AND kind + 0 = $2 ORDER BY user_id, kind, target_id LIMIT $4`,
				last.UserID, k, last.TargetID, exportStep), func() { found = append(found, last) }, &last.UserID, &last.TargetID)
			for _, row := range found {
				if !yield(row, nil) {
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

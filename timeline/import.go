package timeline

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

// MaxImportBatch is the most rows that one call imports. A call commits in steps, so
// that other writes hardly wait for it. After an error, make the same call again:
// the rows that were stored are duplicates, if they have an ID, ExternalID or Key.
const MaxImportBatch = 10_000

// TweetRow is a tweet as it is imported and exported. A row is stored once: ID,
// ExternalID and Key each identify it.
type TweetRow struct {
	// ID is an exported id to keep. Another system's id belongs in ExternalID.
	ID         ID
	UserID     string
	Text       string
	Media      []Media
	Metadata   json.RawMessage
	ExternalID string
	// CreatedAt, when zero, is the time in ID, or else now.
	CreatedAt time.Time
	// RetweetOf names a tweet that is stored, or earlier in the batch, by its id
	// or by "ext:" and its external id. A retweet's Text and Media are ignored.
	RetweetOf string
	// Key identifies a row that has no id of either kind. Only its hash is kept.
	Key string
}

// ImportResult accounts for every row of a batch.
type ImportResult struct {
	Stored, Duplicates int
	// Errors lists the refused rows in order. They do not stop the others.
	Errors []RowError
}

// RowError is the refusal of the row at an index of the batch.
type RowError struct {
	Row int
	Err error
}

// ImportTweets stores history. Tweets are held to the byte limit only, count at
// their own time, and cause no fan-out. With dryRun it only validates, and counts
// the valid rows as stored.
func (s *Service) ImportTweets(ctx context.Context, rows []TweetRow, dryRun bool) (ImportResult, error) {
	now := s.opts.now()
	return importBatch(rows, dryRun,
		func(row TweetRow) (*write.Post, error) { return row.post(now) },
		func(posts []*write.Post) ([]write.Result, error) { return s.writer.ImportPosts(ctx, posts) })
}

func (row TweetRow) post(now time.Time) (*write.Post, error) {
	p, err := Draft{UserID: row.UserID, Text: row.Text, Media: row.Media, Metadata: row.Metadata,
		ExternalID: row.ExternalID, CreatedAt: row.CreatedAt}.post(row.RetweetOf != "", now)
	if err != nil {
		return nil, err
	}
	switch {
	case row.ID != 0:
		p.Content.ID = int64(row.ID)
		at := snowflake.Time(p.Content.ID)
		if check.Time("id", at, now) != nil || (!p.At.IsZero() && p.At.UnixMilli() != at.UnixMilli()) {
			return nil, fault.Invalid.New("id %d is not a Trendline id for that created_at; give it as external_id", row.ID)
		}
	case row.ExternalID == "" && row.Key != "":
		p.Content.RowKey = write.Digest(row.Key)
	}
	if p.SharesText = row.RetweetOf; p.SharesText != "" {
		p.Shares, err = check.Reference("retweet_of", p.SharesText)
	}
	return p, err
}

// ImportRelations stores follows, mutes or blocks, by the same rules as Follow,
// Mute and Block. With dryRun it only validates.
func (s *Service) ImportRelations(ctx context.Context, rel Relation, rows []RelationRow, dryRun bool) (ImportResult, error) {
	k, err := rel.kind()
	if err != nil {
		return ImportResult{}, err
	}
	return importBatch(rows, dryRun,
		func(row RelationRow) (store.Pair, error) { return row.newPair(k) },
		func(pairs []store.Pair) ([]write.Result, error) { return s.writer.ImportRelations(ctx, k, pairs) })
}

// importBatch validates each row, and saves those that pass.
func importBatch[Row, Valid any](rows []Row, dryRun bool, validate func(Row) (Valid, error), save func([]Valid) ([]write.Result, error)) (ImportResult, error) {
	if len(rows) > MaxImportBatch {
		return ImportResult{}, fault.TooLarge.New("the batch has %d rows; the limit is %d", len(rows), MaxImportBatch)
	}
	var result ImportResult
	var valid []Valid
	var places []int
	for i, row := range rows {
		if v, err := validate(row); err != nil {
			result.Errors = append(result.Errors, RowError{i, err})
		} else {
			valid, places = append(valid, v), append(places, i)
		}
	}
	if dryRun || len(valid) == 0 {
		result.Stored = len(valid)
		return result, nil
	}
	saved, err := save(valid)
	if err != nil {
		return ImportResult{}, err
	}
	for i, row := range saved {
		if row.Refusal != nil {
			result.Errors = append(result.Errors, RowError{places[i], row.Refusal})
		} else if row.Stored {
			result.Stored++
		}
	}
	slices.SortFunc(result.Errors, func(a, b RowError) int { return a.Row - b.Row })
	result.Duplicates = len(rows) - result.Stored - len(result.Errors)
	return result, nil
}

package timeline

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/snowflake"
)

// MaxImportBatch is the most rows that one call imports. A call is one
// transaction, and other writes wait for it.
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
	now := s.opts.Now()
	return importBatch(ctx, s, rows, dryRun,
		func(row TweetRow) (*post, error) { return row.post(now) },
		func(t *txn, posts []*post) (stored int, refusals []error, err error) {
			err = t.addPosts(posts)
			for _, p := range posts {
				if refusals = append(refusals, p.refusal); p.stored {
					stored++
				}
			}
			return stored, refusals, err
		})
}

func (row TweetRow) post(now time.Time) (*post, error) {
	r, err := newRecord(Draft{UserID: row.UserID, Text: row.Text, Media: row.Media, Metadata: row.Metadata,
		ExternalID: row.ExternalID, CreatedAt: row.CreatedAt}, row.RetweetOf != "", now)
	if err != nil {
		return nil, err
	}
	p := newPost(r, row.CreatedAt)
	p.imported = true
	switch {
	case row.ID != 0:
		p.id, p.keepsID = int64(row.ID), true
		at := snowflake.Time(p.id)
		if checkTime("id", at, now) != nil || (!p.at.IsZero() && p.at.UnixMilli() != at.UnixMilli()) {
			return nil, fault.Invalid.New("id %d is not a Trendline id for that created_at; give it as external_id", p.id)
		}
	case row.ExternalID == "" && row.Key != "":
		p.rowKey = digest(row.Key)
	}
	if p.sharesText = row.RetweetOf; p.sharesText != "" {
		p.shares, err = parseReference("retweet_of", p.sharesText)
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
	return s.importRelations(ctx, k, rows, dryRun)
}

func (s *Service) importRelations(ctx context.Context, k kind, rows []RelationRow, dryRun bool) (ImportResult, error) {
	return importBatch(ctx, s, rows, dryRun,
		func(row RelationRow) (RelationRow, error) { return row, row.check(k) },
		func(t *txn, pairs []RelationRow) (int, []error, error) { return t.relate(k, pairs) })
}

// importBatch checks each row, and saves those that pass in one transaction.
func importBatch[Row, Valid any](ctx context.Context, s *Service, rows []Row, dryRun bool,
	check func(Row) (Valid, error), save func(*txn, []Valid) (stored int, refusals []error, err error),
) (ImportResult, error) {
	if len(rows) > MaxImportBatch {
		return ImportResult{}, fault.TooLarge.New("the batch has %d rows; the limit is %d", len(rows), MaxImportBatch)
	}
	var result ImportResult
	var valid []Valid
	var places []int
	for i, row := range rows {
		if v, err := check(row); err != nil {
			result.Errors = append(result.Errors, RowError{i, err})
		} else {
			valid, places = append(valid, v), append(places, i)
		}
	}
	if dryRun || len(valid) == 0 {
		result.Stored = len(valid)
		return result, nil
	}
	var refusals []error
	err := s.writer.do(ctx, func(t *txn) (err error) {
		result.Stored, refusals, err = save(t, valid)
		return err
	})
	if err != nil {
		return ImportResult{}, err
	}
	for i, refusal := range refusals {
		if refusal != nil {
			result.Errors = append(result.Errors, RowError{places[i], refusal})
		}
	}
	slices.SortFunc(result.Errors, func(a, b RowError) int { return a.Row - b.Row })
	result.Duplicates = len(rows) - result.Stored - len(result.Errors)
	return result, nil
}

package timeline

import (
	"context"
	"slices"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

// MaxImportBatch is the most rows that one call imports. A call commits in steps, so
// that other writes hardly wait for it. After an error, make the same call again:
// the rows that were stored are duplicates, if they have an ID, ExternalID or Key.
const MaxImportBatch = 10_000

// ImportResult accounts for every row of a batch.
type ImportResult struct {
	Stored, Duplicates int
	// Deleted counts the rows that deleted a tweet, and Detached the stored rows that stand alone because their parent is absent.
	Deleted, Detached int
	// Errors lists the refused rows in order. They do not stop the others.
	Errors []RowError
}

// RowError is the refusal of the row at an index of the batch.
type RowError struct {
	Row int
	Err error
}

// ImportTweets stores past tweets. Their text is held only to the limit in bytes, and not to
// Options.MaxTweetLength. They count in the trends at their own time, and cause no fan-out and no
// notification. With dryRun it only validates the rows, and counts the valid ones as stored.
func (s *Service) ImportTweets(ctx context.Context, rows []TweetRow, dryRun bool) (ImportResult, error) {
	now := s.opts.now()
	return importBatch(ctx, rows, dryRun, func(row TweetRow) (*write.Post, error) { return row.post(now) }, s.writer.ImportPosts)
}

// ImportRelations stores follows, mutes, blocks or requests, by the same rules as Follow,
// Mute and Block. A follow of a protected user needs no acceptance. With dryRun it only validates.
func (s *Service) ImportRelations(ctx context.Context, rel Relation, rows []RelationRow, dryRun bool) (ImportResult, error) {
	k, err := rel.kind()
	if err != nil {
		return ImportResult{}, err
	}
	return importBatch(ctx, rows, dryRun, func(row RelationRow) (*write.Link, error) { return row.link(k, true, "") }, s.writer.ImportLinks)
}

// ImportUsers stores profiles. A user who has one already keeps it, and a row that would
// protect or suspend that user is refused. Import them before their tweets,
// so that those of a protected user are never public.
func (s *Service) ImportUsers(ctx context.Context, rows []UserRow, dryRun bool) (ImportResult, error) {
	return importBatch(ctx, rows, dryRun, UserRow.change, s.writer.ImportProfiles)
}

// ImportGroups stores groups, which must be imported before their members and tweets. A group that exists
// stays as it is.
func (s *Service) ImportGroups(ctx context.Context, rows []GroupRow, dryRun bool) (ImportResult, error) {
	return importBatch(ctx, rows, dryRun, GroupRow.change, s.writer.ImportProfiles)
}

// ImportMembers puts users in groups.
func (s *Service) ImportMembers(ctx context.Context, rows []MemberRow, dryRun bool) (ImportResult, error) {
	return importBatch(ctx, rows, dryRun, MemberRow.link, s.writer.ImportLinks)
}

// ImportLikes stores likes of stored tweets. A like that exists stays as it is.
func (s *Service) ImportLikes(ctx context.Context, rows []MarkRow, dryRun bool) (ImportResult, error) {
	return s.importMarks(ctx, store.Like, rows, dryRun)
}

// ImportBookmarks stores bookmarks of stored tweets. A bookmark that exists stays as it is.
func (s *Service) ImportBookmarks(ctx context.Context, rows []MarkRow, dryRun bool) (ImportResult, error) {
	return s.importMarks(ctx, store.Bookmark, rows, dryRun)
}

func (s *Service) importMarks(ctx context.Context, k store.MarkKind, rows []MarkRow, dryRun bool) (ImportResult, error) {
	now := s.opts.now()
	return importBatch(ctx, rows, dryRun, func(row MarkRow) (*write.Marking, error) { return row.marking(k, now) }, s.writer.ImportMarkings)
}

// importBatch validates each row, and saves those that pass.
func importBatch[Row, Valid any](ctx context.Context, rows []Row, dryRun bool, validate func(Row) (Valid, error),
	save func(context.Context, []Valid) ([]write.Result, error)) (ImportResult, error) {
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
	saved, err := save(ctx, valid)
	if err != nil {
		return ImportResult{}, err
	}
	for i, row := range saved {
		if row.Refusal != nil {
			result.Errors = append(result.Errors, RowError{places[i], row.Refusal})
		} else if row.Deleted {
			result.Deleted++
		} else if row.Stored {
			if result.Stored++; row.Detached {
				result.Detached++
			}
		}
	}
	slices.SortFunc(result.Errors, func(a, b RowError) int { return a.Row - b.Row })
	result.Duplicates = len(rows) - result.Stored - result.Deleted - len(result.Errors)
	return result, nil
}

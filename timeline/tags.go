package timeline

import (
	"cmp"
	"context"
	"iter"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

// TagRow says that a user follows a hashtag, as it is imported and exported.
type TagRow struct {
	UserID, Tag string
}

func (row TagRow) follow() (*write.TagFollow, error) {
	tag, err := check.Tag(row.Tag)
	return &write.TagFollow{User: row.UserID, Tag: tag}, cmp.Or(check.User(row.UserID), err)
}

// FollowTag puts the public tweets with a hashtag, old and new, in the user's home timeline and its streams.
// Replies are left out. The tag may be in any letter case, with or without its #. A user follows at most 100
// hashtags. The call is idempotent, and shows in the next read.
func (s *Service) FollowTag(ctx context.Context, userID, tag string) error {
	f, err := TagRow{userID, tag}.follow()
	if err != nil {
		return err
	}
	return s.writer.FollowTag(ctx, f)
}

// UnfollowTag undoes FollowTag.
func (s *Service) UnfollowTag(ctx context.Context, userID, tag string) error {
	f, err := TagRow{userID, tag}.follow()
	if err != nil {
		return err
	}
	return s.writer.UnfollowTag(ctx, f.User, f.Tag)
}

// Tags returns a page of the hashtags that a user follows, folded. Only the user may read them as a viewer.
func (s *Service) Tags(ctx context.Context, userID string, q Query) (Names, error) {
	return asOwner(s, userID, func() (Names, error) { return publicNames(s.feeds.TagsOf(ctx, userID, q.inner())) })
}

// ImportTags stores followed hashtags, by the same rules as FollowTag.
func (s *Service) ImportTags(ctx context.Context, rows []TagRow, dryRun bool) (ImportResult, error) {
	return importBatch(ctx, rows, dryRun, TagRow.follow, s.writer.ImportTagFollows)
}

// ExportTags yields who follows which hashtag. An error ends it.
func (s *Service) ExportTags(ctx context.Context) iter.Seq2[TagRow, error] {
	return exportRows(func(last store.Pair) ([]store.Pair, error) {
		return s.db.RelationsAfter(ctx, store.FollowsTag, last, exportStep)
	}, convertEach(func(p store.Pair) (TagRow, bool) { return TagRow{p.User, p.Target}, true }))
}

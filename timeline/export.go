package timeline

import (
	"cmp"
	"context"
	"iter"

	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// exportStep is how many rows one query reads. No connection is held between
// queries, so a slow consumer costs the database nothing.
const exportStep = 2000

// exportRows yields rows that it reads from SQL in steps. next reads the step that follows a row, which is
// the zero row at first. convert turns a step into exported rows, and may leave some out.
func exportRows[Stored, Row any](next func(last Stored) ([]Stored, error), convert func([]Stored) ([]Row, error)) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		var last Stored
		for {
			var rows []Row
			found, err := next(last)
			if err == nil {
				rows, err = convert(found)
			}
			if err != nil {
				var none Row
				yield(none, err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
			if len(found) < exportStep {
				return
			}
			last = found[exportStep-1]
		}
	}
}

// convertEach makes a convert function for exportRows out of one that converts a single row and says whether
// to keep it.
func convertEach[Stored, Row any](convert func(Stored) (Row, bool)) func([]Stored) ([]Row, error) {
	return func(found []Stored) (rows []Row, _ error) {
		for _, stored := range found {
			if row, keep := convert(stored); keep {
				rows = append(rows, row)
			}
		}
		return rows, nil
	}
}

// ExportTweets yields the live tweets that were published before the call: first the originals and then the
// retweets, each oldest first. The sequence ends at the first error. Like every export, it includes what is
// private, whoever the viewer is.
func (s *Service) ExportTweets(ctx context.Context) iter.Seq2[TweetRow, error] {
	return func(yield func(TweetRow, error) bool) {
		head, err := s.log.Refresh(ctx)
		if err != nil {
			yield(TweetRow{}, err)
			return
		}
		for _, retweets := range []bool{false, true} {
			for row, err := range exportRows(func(last *store.Tweet) ([]*store.Tweet, error) {
				return s.db.TweetsAfter(ctx, cmp.Or(last, &store.Tweet{}).ID, retweets, exportStep)
			}, convertEach(func(t *store.Tweet) (TweetRow, bool) { return exportedRow(t), t.Offset <= head.Seq })) {
				if !yield(row, err) || err != nil {
					return
				}
			}
		}
	}
}

// ExportRelations yields all follows, mutes, blocks or requests. An error ends it.
func (s *Service) ExportRelations(ctx context.Context, rel Relation) iter.Seq2[RelationRow, error] {
	return exportRows(func(last store.Pair) ([]store.Pair, error) {
		k, err := rel.kind()
		if err != nil {
			return nil, err
		}
		return s.db.RelationsAfter(ctx, k, last, exportStep)
	}, convertEach(func(p store.Pair) (RelationRow, bool) { return RelationRow{p.User, p.Target}, true }))
}

// ExportUsers yields every profile that has been set. An error ends it.
func (s *Service) ExportUsers(ctx context.Context) iter.Seq2[UserRow, error] {
	return exportRows(func(last store.Profile) ([]store.Profile, error) {
		return s.db.ProfilesAfter(ctx, last.Key, false, exportStep)
	},
		convertEach(func(p store.Profile) (UserRow, bool) {
			return UserRow{p.Key, p.Name, p.AvatarURL, rawMetadata(p.Metadata), p.Protected != 0, p.Suspended != 0}, p.Version != 0
		}))
}

// ExportGroups yields every group that is not being deleted. An error ends it.
func (s *Service) ExportGroups(ctx context.Context) iter.Seq2[GroupRow, error] {
	return exportRows(func(last store.Profile) ([]store.Profile, error) {
		return s.db.ProfilesAfter(ctx, last.Key, true, exportStep)
	},
		convertEach(func(p store.Profile) (GroupRow, bool) {
			id, _ := store.GroupID(p.Key)
			return GroupRow{id, p.Name, p.Owner, rawMetadata(p.Metadata), p.Protected != 0}, p.Version != 0 && p.Suspended == 0
		}))
}

// ExportMembers yields who is in which group. An error ends it.
func (s *Service) ExportMembers(ctx context.Context) iter.Seq2[MemberRow, error] {
	return exportRows(func(last store.Pair) ([]store.Pair, error) {
		return s.db.RelationsAfter(ctx, store.Joins, last, exportStep)
	},
		convertEach(func(p store.Pair) (MemberRow, bool) {
			id, _ := store.GroupID(p.Target)
			return MemberRow{id, p.User}, true
		}))
}

// ExportLikes yields the likes of live tweets. An error ends it.
func (s *Service) ExportLikes(ctx context.Context) iter.Seq2[MarkRow, error] {
	return s.exportMarks(ctx, store.Like)
}

// ExportBookmarks yields the bookmarks of live tweets. An error ends it.
func (s *Service) ExportBookmarks(ctx context.Context) iter.Seq2[MarkRow, error] {
	return s.exportMarks(ctx, store.Bookmark)
}

func (s *Service) exportMarks(ctx context.Context, k store.MarkKind) iter.Seq2[MarkRow, error] {
	return exportRows(func(last store.Mark) ([]store.Mark, error) { return s.db.MarksAfter(ctx, last.MarkKey, exportStep) },
		func(marks []store.Mark) (rows []MarkRow, err error) {
			var ids []int64
			for _, m := range marks {
				if m.Kind == k {
					ids = append(ids, m.Tweet)
				}
			}
			tweets, err := s.db.Authors(ctx, ids)
			for _, m := range marks {
				if m.Kind == k && tweets[m.Tweet].Live() {
					rows = append(rows, MarkRow{m.User, ID(m.Tweet).String(), m.Emoji, snowflake.Time(m.Stamp)})
				}
			}
			return rows, err
		})
}

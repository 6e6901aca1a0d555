package timeline

import (
	"cmp"
	"context"
	"iter"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

// Names is a page of the names of lists, of hashtags or of groups, in bytewise order.
type Names struct {
	Names []string
	// NextCursor is empty at the end.
	NextCursor string
}

func publicNames(p feed.NamePage, err error) (Names, error) { return Names{p.IDs, p.NextCursor}, err }

// ListRow is a member of a user's list or, without a MemberID, the list itself, as it is imported and exported.
type ListRow struct {
	UserID, List, MemberID string
}

func (row ListRow) listing() (*write.Listing, error) {
	err := cmp.Or(check.User(row.UserID), check.ListName(row.List))
	if row.MemberID != "" {
		err = cmp.Or(err, check.UserIn("member", row.MemberID))
	}
	return &write.Listing{ListEntry: store.ListEntry{Owner: row.UserID, Name: row.List, Member: row.MemberID}}, err
}

// CreateList makes an empty list, unless the user has one of that name. A user has at most 100.
// Like the other changes to lists, it is idempotent and shows in the next read.
func (s *Service) CreateList(ctx context.Context, userID, name string) error {
	return s.changeList(ctx, ListRow{UserID: userID, List: name}, true)
}

// DeleteList deletes a list with its members.
func (s *Service) DeleteList(ctx context.Context, userID, name string) error {
	return s.changeList(ctx, ListRow{UserID: userID, List: name}, false)
}

// AddToList puts a member on a user's list, and makes the list if it does not exist. A list has at most 1,000
// members. The member is not told, and being on a list changes nothing about who sees what.
func (s *Service) AddToList(ctx context.Context, userID, name, memberID string) error {
	return s.changeListMember(ctx, ListRow{userID, name, memberID}, true)
}

// RemoveFromList undoes AddToList. The list stays, even when it is empty.
func (s *Service) RemoveFromList(ctx context.Context, userID, name, memberID string) error {
	return s.changeListMember(ctx, ListRow{userID, name, memberID}, false)
}

// changeListMember refuses a row without a member, which would stand for the whole list.
func (s *Service) changeListMember(ctx context.Context, row ListRow, on bool) error {
	if err := check.UserIn("member", row.MemberID); err != nil {
		return err
	}
	return s.changeList(ctx, row, on)
}

func (s *Service) changeList(ctx context.Context, row ListRow, on bool) error {
	l, err := row.listing()
	if err != nil {
		return err
	}
	if on {
		return s.writer.List(ctx, l)
	}
	return s.writer.Unlist(ctx, l.ListEntry)
}

// Lists returns a page of the names of a user's lists. Only the user may read them as a viewer.
func (s *Service) Lists(ctx context.Context, userID string, q Query) (Names, error) {
	return asOwner(s, userID, func() (Names, error) { return publicNames(s.feeds.ListsOf(ctx, userID, q.inner())) })
}

// ListMembers returns a page of the members of a user's list, without those who block the user or are blocked.
func (s *Service) ListMembers(ctx context.Context, userID, name string, q Query) (Users, error) {
	return asOwner(s, userID, func() (Users, error) { return publicUsers(s.feeds.ListMembers(ctx, userID, name, q.inner())) })
}

// ListTweets returns a page of the tweets and retweets of the members of a user's list, as that user sees
// them. A reply is there only if it answers a member or the user. Tweets in groups are left out.
func (s *Service) ListTweets(ctx context.Context, userID, name string, q Query) (Page, error) {
	return asOwner(s, userID, func() (Page, error) { return q.page(s.feeds.ListTweets(ctx, userID, name, q.inner())) })
}

// ImportLists stores lists and their members. A member's row makes its list too.
func (s *Service) ImportLists(ctx context.Context, rows []ListRow, dryRun bool) (ImportResult, error) {
	return importBatch(ctx, rows, dryRun, ListRow.listing, s.writer.ImportListings)
}

// ExportLists yields a row for every list, and one for each of its members. An error ends it.
func (s *Service) ExportLists(ctx context.Context) iter.Seq2[ListRow, error] {
	return exportRows(func(last store.ListEntry) ([]store.ListEntry, error) {
		return s.db.ListEntriesAfter(ctx, last, exportStep)
	}, convertEach(func(e store.ListEntry) (ListRow, bool) { return ListRow{e.Owner, e.Name, e.Member}, true }))
}

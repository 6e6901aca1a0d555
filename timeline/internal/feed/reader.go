package feed

import (
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// Reader is a user's view, with the names that a query in SQL needs.
type Reader struct {
	homecache.View
	// AuthorNames and HiddenNames are sorted.
	AuthorNames, HiddenNames []string
}

// LoadReader reads a user's relations from SQL. It leaves out which authors are pulled.
func LoadReader(ctx context.Context, db *store.DB, user string) (*Reader, error) {
	followed, hidden, err := db.Circle(ctx, user)
	if err != nil {
		return nil, err
	}
	slices.Sort(hidden)
	authors := slices.DeleteFunc(append(followed, user), func(author string) bool { return contains(hidden, author) })
	slices.Sort(authors)
	view := homecache.View{Authors: changelog.NewUserSet(authors), Hidden: changelog.NewUserSet(hidden)}
	return &Reader{View: view, AuthorNames: authors, HiddenNames: hidden}, nil
}

func contains(sorted []string, user string) bool {
	_, found := slices.BinarySearch(sorted, user)
	return found
}

// Shows is the filter of a home timeline, for its pages and its stream.
func Shows(view *homecache.View, it tweetcache.Item) bool {
	return view.Authors.Has(it.Author) && (it.Of == nil || !view.Hidden.Has(it.Of.Author))
}

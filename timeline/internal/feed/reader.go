package feed

import (
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Reader is a user's relations, both as the hashes of a view and as the ids that a query in SQL needs.
type Reader struct {
	homecache.View
	store.HomeFilter
	// Sources are the accounts in Included that are not suspended. pushed are the Sources that are not
	// pulled.
	Sources, pushed []string
}

// LoadReader reads all of a user's relations from SQL.
func LoadReader(ctx context.Context, db store.Queries, user string) (*Reader, error) {
	others, err := db.Circle(ctx, user)
	if err != nil {
		return nil, err
	}
	r := &Reader{View: homecache.View{Circle: privacy.NewCircle(user, others)}}
	r.Hidden = slices.Concat(others[store.Mutes], others[store.Blocks])
	r.Included = slices.DeleteFunc(slices.Concat(others[store.Follows], others[store.Joins], []string{user}), func(key string) bool {
		return len(r.Hidden) > 0 && !r.Receives(changelog.HashUser(key), changelog.Ties{})
	})
	slices.Sort(r.Included)
	unpushed, err := db.Unpushed(ctx, r.Included)
	for _, key := range r.Included {
		// A suspended account counts as pulled, so its tweets do not fill the cached timeline.
		suspended, pulled := unpushed[key]
		if !suspended {
			r.Sources = append(r.Sources, key)
		}
		if pulled {
			r.Pulled = append(r.Pulled, key)
		} else {
			r.pushed = append(r.pushed, key)
		}
	}
	return r, err
}

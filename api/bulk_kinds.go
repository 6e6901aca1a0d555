package api

import (
	"strings"

	"github.com/trendline/trendline/internal/platform/fault"
)

// bulkKind is a kind of timeline data, with how its lines are imported and exported.
type bulkKind struct {
	name   string
	store  func(*call, *bulk) error
	export func(*call) error
}

// bulkKinds are in the order in which they must be imported. A line names its target by the kind, as
// in {"user_id":"a","blocks":"b"}, so that a file of blocks can never be taken for follows.
var bulkKinds = []bulkKind{
	{"users", importUsers, exportUsers},
	{"groups", importGroups, exportGroups},
	{"members", importMembers, exportMembers},
	{"follows", importRelations, exportRelations},
	{"requests", importRelations, exportRelations},
	{"mutes", importRelations, exportRelations},
	{"blocks", importRelations, exportRelations},
	{"tweets", importTweets, exportTweets},
	{"likes", importLikes, exportLikes},
	{"bookmarks", importBookmarks, exportBookmarks},
	{"lists", importLists, exportLists},
	{"tags", importTags, exportTags},
}

// findBulkKind returns the kind that the path names. If there is none, the error lists the valid kinds,
// followed by the names in more.
func (c *call) findBulkKind(verb string, more ...string) (bulkKind, error) {
	var names []string
	for _, kind := range bulkKinds {
		if names = append(names, kind.name); kind.name == c.param("kind") {
			return kind, nil
		}
	}
	return bulkKind{}, fault.NotFound.New("cannot %s %.64q: the kinds are %s", verb, c.param("kind"), strings.Join(append(names, more...), ", "))
}

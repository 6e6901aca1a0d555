package privacy

import (
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Circle is a viewer's relations: all of them, or those with the accounts in question.
// The nil Circle is that of no viewer, and sees everything.
type Circle struct {
	Self changelog.UserHash
	// Followed holds the viewer, the users whom the viewer follows, and the viewer's groups.
	Followed changelog.UserSet
	Muted    changelog.UserSet
	// Blocked are those whom the viewer blocks, and those who block the viewer.
	Blocked changelog.UserSet
	// Tags are the folded hashtags that the viewer follows.
	Tags []string
}

// NewCircle returns the circle of a viewer with the given others, by kind of relation.
func NewCircle(viewer string, others store.Others) Circle {
	return Circle{
		Self:     changelog.HashUser(viewer),
		Followed: changelog.NewUserSet(slices.Concat(others[store.Follows], others[store.Joins], []string{viewer})),
		Muted:    changelog.NewUserSet(others[store.Mutes]),
		Blocked:  changelog.NewUserSet(others[store.Blocks]),
		Tags:     others[store.FollowsTag],
	}
}

// Knows reports whether the viewer may be shown a user's profile, or the user in a list.
func (c *Circle) Knows(user changelog.UserHash) bool { return c == nil || !c.Blocked.Has(user) }

// Mutes reports whether a user is kept out of the viewer's feeds, search and notifications.
func (c *Circle) Mutes(user changelog.UserHash) bool { return c != nil && c.Muted.Has(user) }

// Receives reports whether a tweet belongs in the viewer's home, if it may be seen at all.
// It needs the whole circle.
func (c *Circle) Receives(source changelog.UserHash, t changelog.Ties) bool {
	return c.includes(source) && c.Accepts(t)
}

// Accepts reports whether a tweet's ties let it into the viewer's home. It assumes that the viewer follows
// the tweet's source and does not hide it.
func (c *Circle) Accepts(t changelog.Ties) bool {
	if t.Replied != 0 { // Here Cited is the author of a reply in a group.
		return c.includes(t.Replied) && (t.Cited == 0 || c.includes(t.Cited))
	}
	return t.Cited == 0 || !c.hides(t.Cited)
}

func (c *Circle) includes(account changelog.UserHash) bool {
	return c.Followed.Has(account) && !c.hides(account)
}

func (c *Circle) hides(user changelog.UserHash) bool { return c.Muted.Has(user) || c.Blocked.Has(user) }

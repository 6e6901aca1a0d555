package write

import (
	"context"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
)

// namedUser is the id of a user whom a write may create, with the name of the field that gave the id.
type namedUser struct{ field, id string }

func (p *Post) users() [2]namedUser { return [2]namedUser{{"user_id", p.Content.User}} }

func (l *Link) users() [2]namedUser {
	if !l.On {
		return [2]namedUser{}
	}
	return [2]namedUser{{"user_id", l.User}, {"target_id", l.Target}}
}

func (m *Marking) users() [2]namedUser {
	if !m.On {
		return [2]namedUser{}
	}
	return [2]namedUser{{"user_id", m.User}}
}

func (c *ProfileChange) users() [2]namedUser {
	if c.Owner == nil {
		return [2]namedUser{{"user_id", c.Key}}
	}
	return [2]namedUser{{"user_id", c.Key}, {"owner", *c.Owner}}
}

// checkNewUsers refuses a change that would make a user whose id is "." or "..". The first release took
// those ids, so a user who has one goes on as before until erased, and an import may bring one.
func (w *Writer) checkNewUsers(ctx context.Context, users [2]namedUser) error {
	for _, user := range users {
		if !wire.IsDotSegment(user.id) {
			continue
		}
		stored, err := w.db.Accounts(ctx, []string{user.id})
		if err != nil {
			return err
		} else if len(stored) == 0 {
			return fault.At(wire.ErrDotSegment, "%s", user.field)
		}
	}
	return nil
}

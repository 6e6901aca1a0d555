package api

import (
	"cmp"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/timeline"
)

// viewerParam lets a server key read as a user.
const viewerParam = "viewer"

// checkViewer refuses a viewer that is no user id, or is not the token's own.
func (c *call) checkViewer() error {
	viewer := c.query.Get(viewerParam)
	if viewer == "" {
		if c.query.Has(viewerParam) { // A server that meant to name a user must not be shown everything.
			return fault.Invalid.New("viewer: is empty; name a user, or leave it out")
		}
		return nil
	}
	if c.caller.User != "" && viewer != c.caller.User {
		return fault.Forbidden.New("viewer: this token acts only as %q", c.caller.User)
	}
	if err := wire.CheckUserID(viewer); err != nil {
		return fault.At(err, viewerParam)
	}
	return nil
}

// timelines returns the timelines as the request's viewer sees them. The viewer is a token's user, or the
// user that a server key names in the parameter viewer. A server key that names nobody sees everything.
func (c *call) timelines() *timeline.Service {
	return c.h.Timelines.As(cmp.Or(c.caller.User, c.query.Get(viewerParam)))
}

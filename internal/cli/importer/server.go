package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/cli/client"
)

// manyCategories is how many new ones a file may bring without a warning.
const manyCategories = 8

// categories is what the server says about its categories, and what the files would add to them.
type categories struct {
	Names []string `json:"categories"`
	Room  *int     `json:"room"` // for new ones; a server of the first release does not say
	// scopeFields are the fields that the server's categories have scopes for. Their columns are sent with
	// each event. Any other column that is no field of an event is never sent.
	scopeFields []string
	added       map[string]bool
}

// askServer makes a dry run, to find a wrong address, key or --type before a long file is read. It also
// learns what affects the reading: whether the server has groups, and which categories and scopes it has.
func (j *job) askServer(ctx context.Context, server *client.Client) error {
	var probe []byte
	if j.Type != "" {
		probe = fmt.Appendf(nil, `{"item_id":"x","type":%q}`, j.Type)
	}
	switch result, err := server.Import(ctx, j.Kind, probe, client.ImportOptions{DryRun: true}); {
	case err != nil:
		return err
	case len(result.Errors) > 0:
		return fmt.Errorf("--type %s: %s", j.Type, result.Errors[0].Detail)
	case j.Kind == "tweets":
		groups, err := server.Export(ctx, "groups", io.Discard)
		j.noGroups = groups == 0
		return ignoreNotFound(err)
	case j.Kind != "events" || j.Lines:
		return nil
	}
	c := &j.categories
	c.added = map[string]bool{}
	err := server.Get(ctx, "/v1/categories", nil, c)
	for _, name := range c.Names {
		var category struct{ Scopes [][]string }
		if err == nil && (j.Type == "" || strings.EqualFold(name, j.Type)) {
			err = ignoreNotFound(server.Get(ctx, "/v1/categories/"+url.PathEscape(name), nil, &category))
		}
		c.scopeFields = append(c.scopeFields, slices.Concat(category.Scopes...)...)
	}
	return err
}

// ignoreNotFound returns err, or nil for a 404. That is the reply for a category that has just been removed,
// and for a route that a server of the first release lacks.
func ignoreNotFound(err error) error {
	if p, refused := errors.AsType[*client.Problem](err); refused && p.Status == http.StatusNotFound {
		return nil
	}
	return err
}

// add notes an event's category, and returns a warning when the new ones become many, or fill the server.
func (c *categories) add(name, column string) (warning string) {
	full := func() bool { return c.Room != nil && len(c.added) >= *c.Room }
	if name = strings.ToLower(name); c.added[name] || (len(c.added) > manyCategories && (full() || c.Room == nil)) || slices.Contains(c.Names, name) {
		return ""
	}
	const advice = "; to count all rows in one category, give --type NAME"
	if c.added[name] = true; full() {
		return fmt.Sprintf("warning: each value of the column %q is a category, and they would take all %d that the server has room for", column, *c.Room) + advice
	} else if len(c.added) > manyCategories {
		return fmt.Sprintf("warning: each value of the column %q is a category, and over %d of them are new", column, manyCategories) + advice
	}
	return ""
}

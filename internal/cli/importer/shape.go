package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trendline/trendline/internal/cli/importer/dates"
	"github.com/trendline/trendline/internal/cli/importer/rowfile"
)

// trendlineID matches what could be the id that Trendline gave a tweet.
var trendlineID = regexp.MustCompile(`^[1-9]\d{11,18}$`)

// rebind binds the fields to the columns of a row whose columns differ from the previous row's. In a table
// that happens once, but in JSON every object may have other members.
func (c *converter) rebind(row *rowfile.Row) (err error) {
	// An access log counts the field that --type names, or else its paths.
	if c.columns, c.accessLog = row.Columns, row.Format == rowfile.AccessLog && c.Kind == "events"; c.accessLog {
		if columnNamed(c.columns, c.category) >= 0 && !c.isMapped("item_id") {
			c.schema.mapped["item_id"] = c.category
		}
		c.schema.mapped["item_id"] = cmp.Or(c.schema.mapped["item_id"], "path")
		c.category = cmp.Or(c.category, normalize(c.schema.mapped["item_id"]))
	}
	if c.binding, err = c.bind(c.columns); err != nil {
		return fatalError{err}
	}
	maps.Copy(c.everBound, c.binding)
	if err := c.checkComplete(c.binding, c.columns); err != nil {
		return err
	}
	// Taking a name where the id is missing would split one person in two.
	if c.userColumn = cmp.Or(c.userColumn, c.columnOf("user_id")); c.has("user_id") && !sameName(c.columnOf("user_id"), c.userColumn) {
		return fmt.Errorf("user_id: this row has %q where others have %q", c.columnOf("user_id"), c.userColumn)
	}
	c.exported, c.timed = c.has("trendline_id") || hasOnly(c.columns, c.schema.exportColumns), c.timed || c.has(c.timeField())
	if c.description == "" {
		if err := cmp.Or(c.checkNotLikes(), c.checkOverlookedTime()); err != nil {
			return fatalError{err}
		}
		c.description = c.describe()
	}
	// A field that is an object or an array must not pass for absent, and get its default.
	for _, name := range []string{c.timeField(), "count", "visibility", "private", "protected", "group"} {
		if at := columnNamed(c.columns, name); at >= 0 && c.columns[at].Nested && c.schema.ranks[name] != nil && !c.has(name) && !c.isMapped(name) && (name != "group" || !c.noGroups) {
			return fmt.Errorf("%[1]s: is an object or an array; give --map %[1]s=%[1]s.MEMBER, or --map %[1]s= to leave it out", name)
		}
	}
	return nil
}

// checkNotLikes refuses an export of likes that is imported as another kind. It must look at a value, because
// that export's column "tweet" is also a usual name for a tweet's text.
func (c *converter) checkNotLikes() error {
	for _, name := range []string{"text", "tweet"} {
		if v := c.value(name); c.Kind != "likes" && !c.isMapped(name) && hasOnly(c.columns, likeColumns) && v.Exact && trendlineID.MatchString(v.Text) {
			return fmt.Errorf("this looks like an export of likes; if it holds %s, give --map %s=tweet", c.Kind, name)
		}
	}
	return nil
}

// checkOverlookedTime refuses a file that has no known column for the time, but another column whose value looks
// like one. Otherwise old rows would be stored as new, only because their time has an unusual name.
func (c *converter) checkOverlookedTime() error {
	name := c.timeField()
	if c.schema.ranks[name] == nil || c.timed || (c.isMapped(name) && c.schema.mapped[name] == "") || c.has("trendline_id") {
		return nil
	}
	for i, column := range c.columns {
		text := c.values[i].Text
		t, err := new(dates.Parser).Parse(text)
		// Ids and counts look like times too, in most units.
		_, notNumber := strconv.ParseFloat(text, 64)
		recent := len(text) >= 10 && len(text) <= 14 && t.Year() >= 2006 && !t.After(c.Now())
		if (!c.binding.uses(i) || column.Name == c.columnOf("edited_at")) && (errors.As(err, new(*dates.OrderError)) || (err == nil && (notNumber != nil || recent))) {
			return fmt.Errorf("no column is named like %s, but %q holds %q; give --map %[1]s=%[2]s, or --map %[1]s= to store every row as of now", name, column.Name, text)
		}
	}
	return nil
}

// describe tells which columns are used for what, and which are not used.
func (c *converter) describe() string {
	text := "reading"
	for _, name := range slices.SortedFunc(maps.Keys(c.binding), func(a, b string) int { return cmp.Or(c.binding[a]-c.binding[b], strings.Compare(a, b)) }) {
		if name != dateHalf && name != clockHalf {
			text += " " + name + "=" + c.columnOf(name)
		}
	}
	var unused []rowfile.Column
	for i, column := range c.columns {
		if !c.binding.uses(i) && !column.Nested && column.Name != "" && !strings.HasPrefix(column.Name, c.columnOf("metadata")+".") {
			unused = append(unused, column)
		}
	}
	if len(unused) > 0 {
		text += "; not using " + quoteColumns(unused)
	}
	if c.noGroups && columnNamed(unused, "group") >= 0 {
		text += "; warning: the server has no groups, so these tweets go in none; if they belong in some, import the groups first"
	}
	return text
}

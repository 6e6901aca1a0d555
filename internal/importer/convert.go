package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/trendline/trendline/internal/fault"
	"github.com/trendline/trendline/internal/importer/dates"
	"github.com/trendline/trendline/internal/importer/rowfile"
)

// Rows that are left out on purpose.
var (
	errLater   = errors.New("later than --as-of")
	errDeleted = errors.New("marked as deleted")
)

// stop is a row's error that puts the whole file in doubt.
type stop struct{ error }

func (s stop) Unwrap() error { return s.error }

var clockOnly = regexp.MustCompile(`^\s*\d{1,2}:\d\d(?:[:.,\d]*)\s*(?:[A-Za-z.]*|[+-][\d:]+)\s*$`)

// converter turns the rows of one file into lines of the bulk protocol.
type converter struct {
	*schema
	opts    *Options
	dates   dates.Parser
	shift   time.Duration // added to every time
	repeats *repeats      // nil when the lines will not be sent

	// What the rows so far have shown.
	first      string // describes the first binding
	userColumn string
	timed      bool
	doubts     [roles]doubts

	// The shape of the latest row.
	columns []rowfile.Column
	binding
	bindErr  error
	exported bool

	// The row in hand. The first error wins.
	values  []rowfile.Value
	line    []byte
	err     error
	user    string // of a relation
	retweet bool
	undated bool
}

// convert returns a row's line, valid until the next call, or why it has none.
func (c *converter) convert(row *rowfile.Row) ([]byte, error) {
	c.retweet, c.undated = false, false
	if row.Err != nil {
		return nil, row.Err
	}
	if len(row.Columns) == 0 || len(row.Columns) != len(c.columns) || &row.Columns[0] != &c.columns[0] {
		c.bindErr = c.rebind(row)
	}
	if c.bindErr != nil {
		return nil, c.bindErr
	}
	c.values, c.line, c.err = row.Values, append(c.line[:0], '{'), nil
	if c.at[roleDeleted] >= 0 {
		deleted, err := isSet(c.value(roleDeleted))
		if c.fail(roleDeleted, err); deleted {
			return nil, errDeleted
		}
	}
	switch c.kind {
	case "tweets":
		c.tweet()
	case "events":
		c.event()
	default:
		c.user = c.id(roleUser, true)
		c.text("user_id", c.user)
		c.text(c.kind, c.id(roleTarget, true))
	}
	if c.err != nil {
		return nil, c.err
	}
	c.line[len(c.line)-1] = '}'
	return c.line, nil
}

// rebind matches a new shape of row. A table has one; in JSON each object may have its own.
func (c *converter) rebind(row *rowfile.Row) (err error) {
	c.columns = row.Columns
	if c.binding, err = c.bind(c.columns); err != nil {
		return stop{err}
	}
	if err := c.complete(c.binding, c.columns); err != nil {
		return err
	}
	if at := c.at[roleUser]; at >= 0 {
		// Taking a name where the id is missing would split one person in two.
		name := c.columns[at].Name
		if c.userColumn == "" {
			c.userColumn = name
		} else if !sameName(name, c.userColumn) {
			return fmt.Errorf("user_id: this row has %q where others have %q", name, c.userColumn)
		}
	}
	c.exported = c.isExport()
	c.timed = c.timed || c.at[roleTime] >= 0
	if c.first == "" {
		c.first = c.describe(c.binding, c.columns)
		if err := c.overlookedTime(row); err != nil {
			return err
		}
	}
	return cmp.Or(c.overlookedNested(roleTime), c.overlookedNested(roleCount))
}

// overlookedNested keeps a field that is an object or an array from passing for absent, and getting its default.
func (c *converter) overlookedNested(r role) error {
	name := c.name(r)
	if _, isMapped := c.mapped[r]; isMapped || c.at[r] >= 0 {
		return nil
	}
	if slices.ContainsFunc(c.columns, func(column rowfile.Column) bool { return column.Nested && name != "" && sameName(column.Name, name) }) {
		return fmt.Errorf("%[1]s: is an object or an array; give --map %[1]s=%[1]s.MEMBER, or --map %[1]s= to leave it out", name)
	}
	return nil
}

// isExport reports whether the columns are those that only an export writes: a
// tweet's trendline_id, or just user_id and the relation's kind.
func (c *converter) isExport() bool {
	if c.at[roleTarget] >= 0 {
		return len(c.columns) == 2 && c.columns[c.at[roleUser]].Name == "user_id" && c.columns[c.at[roleTarget]].Name == c.kind
	}
	return c.at[roleKeptID] >= 0
}

// overlookedTime keeps history from being stored as new because its column has an unusual name.
func (c *converter) overlookedTime(row *rowfile.Row) error {
	name := c.name(roleTime)
	if column, isMapped := c.mapped[roleTime]; name == "" || c.timed || (isMapped && column == "") || c.at[roleKeptID] >= 0 {
		return nil
	}
	for i, column := range c.columns {
		text := row.Values[i].Text
		t, err := new(dates.Parser).Parse(text)
		_, unordered := errors.AsType[*dates.OrderError](err)
		// Ids and counts look like times too, in most units.
		_, notNumber := strconv.ParseFloat(text, 64)
		recent := len(text) >= 10 && len(text) <= 14 && t.Year() >= 2006 && !t.After(c.opts.Now())
		if c.unused(i) && (unordered || (err == nil && (notNumber != nil || recent))) {
			return stop{fmt.Errorf("no column is named like %s, but %q holds %q; give --map %s=%s, or --map %s= to store every row as of now",
				name, column.Name, text, name, column.Name, name)}
		}
	}
	return nil
}

func (c *converter) event() {
	c.time("timestamp", c.when(false))
	id, err := item(c.value(roleItem))
	c.fail(roleItem, err)
	c.doubts[roleItem].see(id)
	c.text("item_id", c.needed(roleItem, id))
	c.text("type", c.needed(roleType, c.eventType()))
	c.text("user_id", c.id(roleUser, false))
	if text := plain(c.value(roleCount)); text != "" {
		n, err := wholeNumber(text)
		c.fail(roleCount, err)
		c.raw("count", strconv.AppendInt(nil, n, 10))
	}
}

func (c *converter) eventType() string {
	v := c.value(roleType)
	switch {
	case c.opts.Type != "":
		return c.opts.Type
	case v.Exact:
		return strings.TrimSpace(v.Text)
	}
	return optional(v)
}

func (c *converter) value(r role) rowfile.Value {
	if c.at[r] < 0 {
		return rowfile.Value{}
	}
	return c.values[c.at[r]]
}

func (c *converter) fail(r role, err error) {
	if err != nil && c.err == nil {
		c.err = fault.At(err, "%s", c.name(r))
	}
}

func (c *converter) needed(r role, text string) string {
	if text == "" {
		c.fail(r, errors.New("is empty"))
	}
	return text
}

func (c *converter) id(r role, required bool) string {
	v := c.value(r)
	id := v.Text
	// An export's ids are those that a server took, whatever they look like.
	if !c.exported || !v.Exact {
		var err error
		id, err = identifier(v)
		c.fail(r, err)
		c.doubts[r].see(id)
	}
	if required {
		c.needed(r, id)
	}
	return id
}

// when returns the row's time as the file has it, or zero.
func (c *converter) when(required bool) time.Time {
	text := optional(c.value(roleTime))
	if c.date != c.clock && c.date >= 0 && c.clock >= 0 {
		if date, clock := optional(c.values[c.date]), c.values[c.clock].Text; clockOnly.MatchString(clock) {
			text = date + " " + clock
		} else if text == "" {
			text = date
		}
	}
	if text == "" {
		if c.undated = true; required && c.timed {
			c.needed(roleTime, text)
		}
		return time.Time{}
	}
	t, err := c.dates.Parse(text)
	if err == nil && t.IsZero() {
		err = fmt.Errorf("%q is how programs write a time that was never set", text)
	}
	if c.fail(roleTime, err); c.err == nil && !c.opts.AsOf.IsZero() && t.After(c.opts.AsOf) {
		c.err = errLater
	}
	return t
}

func (c *converter) time(name string, t time.Time) {
	if !t.IsZero() {
		c.key(name)
		c.line = append(t.Add(c.shift).AppendFormat(append(c.line, '"'), time.RFC3339Nano), '"', ',')
	}
}

func (c *converter) text(name, text string) {
	if text == "" {
		return
	}
	if !utf8.ValidString(text) && c.err == nil {
		c.err = fmt.Errorf("%s: is not valid UTF-8", name)
	}
	c.key(name)
	c.line = append(gjson.AppendJSONString(c.line, text), ',')
}

func (c *converter) raw(name string, value []byte) {
	if len(value) > 0 {
		c.key(name)
		c.line = append(append(c.line, value...), ',')
	}
}

func (c *converter) key(name string) {
	c.line = append(append(append(c.line, '"'), name...), '"', ':')
}

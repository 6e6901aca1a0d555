package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/cli/importer/dates"
	"github.com/trendline/trendline/internal/cli/importer/rowfile"
)

// fatalError marks an error in one row that must stop the whole import.
type fatalError struct{ error }

// isFatal reports whether a row's error is a reason to read no further.
func isFatal(err error) bool {
	return err != nil && (errors.As(err, new(*dates.OrderError)) || errors.As(err, new(fatalError)) || errors.Is(err, dates.ErrZone))
}

// converter turns the rows of one input into lines.
type converter struct {
	*job
	in       *input
	schema   schema // the job's, with the defaults of the input's format
	category string // of every event, if set
	dates    dates.Parser
	repeats  *diskTable // of tweets without ids; nil when the lines will not be sent

	// These accumulate over all the rows that have been read.
	description, userColumn string
	everBound               binding
	timed                   bool
	undated                 int
	seen                    rowfile.Seen
	longIDs                 map[string]longIDs

	// These describe the columns of the latest row. exported says that they are those of an export.
	columns             []rowfile.Column
	binding             binding
	bindErr             error
	exported, accessLog bool

	// These hold the current row. It has either values, or the fields that an adapter made.
	values []rowfile.Value
	fields map[string]string
	line
}

func (j *job) newConverter(in *input) *converter {
	c := &converter{job: j, in: in, schema: j.schema, category: j.Type, dates: dates.Parser{Zone: j.Zone, Order: in.order}, everBound: binding{}, longIDs: map[string]longIDs{}}
	c.schema.mapped = maps.Clone(j.schema.mapped)
	return c
}

// convert turns a row into a line. The line's err says why it must not be sent, if so.
func (c *converter) convert(row *rowfile.Row) line {
	c.values, c.fields = row.Values, nil
	c.line = line{origin: origin{file: c.in.name, place: row.Place, err: row.Err}, json: append(c.json[:0], '{')}
	if formats := &c.sender.summary.Formats; row.Format != "" && !slices.Contains(*formats, row.Format) {
		*formats = append(*formats, row.Format)
	}
	if row.Adapted != nil {
		c.adapt(row)
	} else if row.Err == nil {
		if len(row.Columns) == 0 || len(row.Columns) != len(c.columns) || &row.Columns[0] != &c.columns[0] {
			c.bindErr = c.rebind(row)
		}
		if c.err = c.bindErr; c.err == nil && c.readFlag("deleted") {
			c.err = Deleted
		}
	}
	if c.err == nil && c.deletes == "" {
		c.schema.write(c)
	}
	c.json[len(c.json)-1] = '}'
	return c.line
}

// adapt takes the row that an adapter has made, and lets --user and --map change it.
func (c *converter) adapt(row *rowfile.Row) {
	a := row.Adapted
	c.fields, c.adapted, c.embedded, c.timed = maps.Clone(a.Fields), true, a.Embedded, true
	c.self = externalRef(a.Fields["external_id"])
	switch {
	case a.Embedded && (a.LeftOut != "" || a.Kind != c.Kind):
		c.err = uncounted
	case a.LeftOut != "" || a.Kind != c.Kind:
		if c.err = LeftOut(cmp.Or(a.LeftOut, a.Kind)); a.LeftOut == rowfile.Circle { // tweets.js may have it too, unmarked.
			c.deletes = c.self
		}
	case a.Fields["deleted"] != "" && a.Fields["user_id"] == "" && c.Kind == "tweets":
		c.deletes, c.self, c.ifAbsent = c.self, "", "deletes of tweets that are not stored"
		if a.Embedded {
			c.ifAbsent = uncounted
		}
		c.putText("external_id", a.Fields["external_id"])
		c.putRaw("deleted", "true")
	case a.Fields["deleted"] != "":
		c.deletes, c.err = c.self, LeftOut("deletes")
	case c.User == "" && (a.Fields["user_id"] == "" || (c.schema.headerless() != nil && a.Fields["target_id"] == "")):
		c.err = errors.New("the record does not say whose it is; name the owner with --user")
	default:
		if text := a.Fields["text"]; strings.Contains(text, "… https://") && strings.Contains(text, "/i/web/status/") {
			c.note(c.in, "warning: some tweets end in a link to the rest of their text, which the file does not have")
		}
		c.columns = row.Columns
		c.override(row)
	}
}

// override replaces an adapter's fields with the columns that --map names. A mapped text is ignored if the
// record has an id, since the adapter's text is better. A record without an id does get the mapped text,
// because the first release identified such a row by its raw text.
func (c *converter) override(row *rowfile.Row) {
	for name, column := range c.schema.mapped {
		at := columnNamed(row.Columns, column)
		if at >= 0 {
			c.everBound[name] = at
		}
		switch {
		case name == "user_id" && c.User != "":
			if c.Kind == "tweets" && !c.embedded {
				c.fields[name] = c.User
			}
		case name == "visibility" || (name == "media" && column != "") || (name == "text" && (at < 0 || columnNamed(row.Columns, "id") >= 0)):
		case column == "" || at < 0:
			delete(c.fields, name)
		case name == "text" && !c.isMapped("external_id"):
			c.fields[name], c.fields["external_id"], c.fields["media"] = row.Values[at].Text, "", ""
		default:
			c.fields[name] = row.Values[at].Text
		}
	}
}

// has reports whether the current row has a field.
func (c *converter) has(name string) bool {
	_, bound := c.binding[name]
	return c.fields[name] != "" || (bound && !c.adapted)
}

func (c *converter) value(name string) rowfile.Value {
	if c.adapted {
		return rowfile.Value{Text: c.fields[name], Exact: true}
	} else if at, ok := c.binding[name]; ok {
		return c.values[at]
	} else if name == "user_id" {
		return rowfile.Value{Text: c.User, Exact: true}
	}
	return rowfile.Value{}
}

func (c *converter) columnOf(name string) string {
	if at, ok := c.binding[name]; ok && !c.adapted {
		return c.columns[at].Name
	}
	return ""
}

// fail makes err, if it is not nil, the current row's error, unless the row already has one.
func (c *converter) fail(name string, err error) {
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("%s: %w", name, err)
	}
}

package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/cli/importer/rowfile"
)

// binding maps each field's name to the index of its column, for rows that have the same columns. If a time
// is split over two columns, it also has those, under dateHalf and clockHalf.
type binding map[string]int

func (b binding) uses(column int) bool {
	return slices.Contains(slices.Collect(maps.Values(b)), column)
}

// bind chooses a column for each field. The fields that --map names get theirs first. Each other field then
// takes the unused column with the best synonym, so that no column is used for two fields by accident.
func (c *converter) bind(columns []rowfile.Column) (binding, error) {
	s, b, names := &c.schema, binding{}, make([]string, len(columns))
	for i, column := range columns {
		names[i] = normalize(column.Name)
		// A member named without letters, such as metadata.👍, must not pass for its parent.
		if parent := slices.Index(names[:i], names[i]); parent >= 0 && strings.HasPrefix(column.Name, columns[parent].Name+".") {
			names[i] = ""
		}
	}
	set := func(name string, at int) {
		if at >= 0 {
			b[name] = at
		}
	}
	for name, column := range s.mapped {
		if column != "" {
			set(name, columnNamed(columns, column))
		}
	}
	for _, f := range s.fields {
		switch best := c.candidates(f.name, columns, names, b); {
		case c.isMapped(f.name) || len(best) == 0:
		case len(best) == 1:
			b[f.name] = best[0]
		case columns[best[0]].Name == columns[best[1]].Name:
			return b, fmt.Errorf("two columns are named %q; rename one", columns[best[0]].Name)
		default:
			return b, fmt.Errorf("both %q and %q could be %[3]s; choose with --map %[3]s=COLUMN", columns[best[0]].Name, columns[best[1]].Name, f.name)
		}
	}
	for _, name := range s.scopeFields {
		if !c.isMapped(name) {
			set(name, columnNamed(columns, name))
		}
	}
	vague := func(name string) bool {
		at, ok := b[name]
		return ok && !c.isMapped(name) && slices.Contains(strings.Split(eitherSide, "|"), names[at])
	}
	if vague("user_id") && vague("target_id") {
		return b, errors.New("the columns do not say who " + c.Kind + " whom; give --map user_id=COLUMN --map target_id=COLUMN")
	}
	if at, ok := b[c.timeField()]; ok {
		set(dateHalf, slices.Index(names, strings.Replace(names[at], "time", "date", 1)))
		set(clockHalf, slices.Index(names, strings.Replace(names[at], "date", "time", 1)))
	}
	return b, nil
}

// dateHalf and clockHalf are a binding's keys for the two columns of a split time. They start with NUL, so
// that no scope's field can have the same name.
const dateHalf, clockHalf = "\x00date", "\x00clock"

func (c *converter) isMapped(name string) bool {
	_, mapped := c.schema.mapped[name]
	return mapped
}

func (c *converter) timeField() string {
	if c.Kind == "events" {
		return "timestamp"
	}
	return "created_at"
}

// candidates returns the unused columns whose names are the best synonyms of a field. More than one is a tie.
func (c *converter) candidates(field string, columns []rowfile.Column, names []string, b binding) (best []int) {
	ranks, native := c.schema.ranks[field], slices.Contains(names, "trendlineid")
	for i, name := range names {
		rank, ok := ranks[name]
		if _, visibility := b["visibility"]; !ok || b.uses(i) || (columns[i].Nested && !slices.Contains([]string{"media", "metadata", "mentions", "ancestors"}, field)) ||
			// A column named just "group" is passed over if the server has no groups and the file has no visibility.
			// The rule is that narrow because passing over a real group would publish a private group's tweets.
			(!native && (field == "ancestors" || (name == "group" && c.noGroups && !visibility))) {
			continue
		}
		if len(best) == 0 || rank < ranks[names[best[0]]] {
			best = []int{i}
		} else if rank == ranks[names[best[0]]] {
			best = append(best, i)
		}
	}
	return best
}

// fits returns the reason why rows with these columns cannot be imported, or nil if they can.
func (c *converter) fits(columns []rowfile.Column) error {
	b, err := c.bind(columns)
	return cmp.Or(err, c.schema.checkMapped(b, columns), c.checkComplete(b, columns))
}

// checkComplete refuses columns that lack a required field, or that include a foreign column, which shows that the
// file is of another kind. Naming any required field with --map overrules the check for foreign columns,
// unless the foreign column is the one that the field "tweet" would be read from.
func (c *converter) checkComplete(b binding, columns []rowfile.Column) error {
	has := func(name string) bool { _, ok := b[name]; return ok }
	overruled := slices.ContainsFunc(c.schema.fields, func(f field) bool { return f.need == required && c.schema.mapped[f.name] != "" })
	for i, column := range columns {
		if slices.Contains(strings.Fields(c.schema.foreign), normalize(column.Name)) && (!overruled || (has("tweet") && i == b["tweet"])) {
			return fmt.Errorf("a file with the column %q does not look like %s; if it is, name its %s column with --map", column.Name, c.Kind, c.schema.fields[0].name)
		}
	}
	for _, f := range c.schema.fields {
		given := has(f.name) || (f.name == "type" && c.category != "") || (f.name == "user_id" && c.User != "")
		if !given && (f.need == required || (f.name == "text" && !has("media") && !has("retweet_of"))) {
			return fmt.Errorf("no column for %s among %s; name it with --map %[1]s=COLUMN%[3]s", f.name, quoteColumns(columns), missingColumnAdvice[f.name])
		}
	}
	if c.schema.ranks["name"] != nil && len(b) < 2 { // An id alone would fit any file.
		return errors.New("no column says anything about these " + c.Kind + " among " + quoteColumns(columns))
	}
	return nil
}

// missingColumnAdvice has, for some fields, the advice that is added to the error about a missing column.
var missingColumnAdvice = map[string]string{
	"type": ", or give all rows one with --type", "user_id": ", or give all rows one with --user", "item_id": ", or give --lines if each line is an item",
}

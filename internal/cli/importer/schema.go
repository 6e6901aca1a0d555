package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/cli/importer/rowfile"
)

// schema is the fields of one kind, and what the flags say about them.
type schema struct {
	kindRules
	ranks  map[string]map[string]int // by field and by a column's normalized name; lower is better
	mapped map[string]string         // the column that a flag gives a field; "" leaves the field out
	// scopeFields are those that a category is counted by. Each is found by its own name.
	scopeFields []string
}

func newSchema(opts Options, scopeFields []string) (schema, error) {
	s := schema{kindRules: kinds[opts.Kind], ranks: map[string]map[string]int{}, mapped: map[string]string{}}
	var names []string
	for _, f := range s.fields {
		names, s.ranks[f.name] = append(names, f.name), map[string]int{}
		for rank, tier := range slices.Backward(strings.Split(f.synonyms, "|")) {
			for name := range strings.FieldsSeq(tier) {
				s.ranks[f.name][name] = rank
			}
		}
	}
	// A tweet's metadata may use the names of an event's fields, but an event may not.
	s.scopeFields = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(scopeFields))), func(name string) bool { return name != zoneField.name && s.ranks[name] != nil })
	for _, name := range slices.Sorted(maps.Keys(opts.Map)) {
		// A synonym does too, as in --map follower=a.
		at := slices.IndexFunc(names, func(field string) bool { _, ok := s.ranks[field][normalize(name)]; return ok })
		if column := strings.TrimSpace(opts.Map[name]); slices.Contains(s.scopeFields, name) {
			s.mapped[name] = column
		} else if at >= 0 {
			s.mapped[names[at]] = column
		} else {
			return s, fmt.Errorf("--map takes field=column, and %s have no field %q; they have %s", opts.Kind, name, strings.Join(append(names, s.scopeFields...), ", "))
		}
	}
	if opts.Type != "" {
		s.mapped["type"] = ""
	}
	if opts.User != "" {
		s.mapped["user_id"] = ""
	}
	return s, nil
}

// knows reports whether a column of this name would be used.
func (s *schema) knows(name string) bool {
	return slices.ContainsFunc(s.fields, func(f field) bool {
		_, synonym := s.ranks[f.name][normalize(name)]
		return (synonym && f.need != incidental) || (s.mapped[f.name] != "" && sameName(s.mapped[f.name], strings.TrimSpace(name)))
	})
}

// headerless returns the column names to assume for a file of relations that has no header: source and
// target, or the target alone if --user gives the source. It returns nil for other kinds, whose columns have
// no usual order.
func (s *schema) headerless() []string {
	if s.ranks["target_id"] == nil {
		return nil
	} else if column, given := s.mapped["user_id"]; given && column == "" {
		return []string{"target"}
	}
	return []string{"source", "target"}
}

// checkMapped refuses a column that --map names and that was not found.
func (s *schema) checkMapped(found binding, columns []rowfile.Column) error {
	for _, name := range slices.Sorted(maps.Keys(s.mapped)) {
		if _, ok := found[name]; !ok && s.mapped[name] != "" {
			return fmt.Errorf("--map %s=%s: there is no such column among %s", name, s.mapped[name], quoteColumns(columns))
		}
	}
	return nil
}

// columnNamed returns the index of the column that has exactly this name, or else of one with the same
// normalized name, or -1.
func columnNamed(columns []rowfile.Column, name string) int {
	if at := slices.IndexFunc(columns, func(c rowfile.Column) bool { return c.Name == name }); at >= 0 {
		return at
	}
	return slices.IndexFunc(columns, func(c rowfile.Column) bool { return sameName(c.Name, name) })
}

// hasOnly reports whether every column, but for the members of metadata, has one of the names.
func hasOnly(columns []rowfile.Column, names string) bool {
	return !slices.ContainsFunc(columns, func(c rowfile.Column) bool {
		return !slices.Contains(strings.Fields(names), c.Name) && !strings.HasPrefix(c.Name, "metadata.")
	})
}

// quoteColumns returns the names of the first columns, quoted, for a message.
func quoteColumns(columns []rowfile.Column) string {
	const most = 20
	var names []string
	for _, c := range columns[:min(len(columns), most)] {
		names = append(names, fmt.Sprintf("%.40q", c.Name))
	}
	if len(columns) > most {
		names = append(names, fmt.Sprintf("and %d more", len(columns)-most))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

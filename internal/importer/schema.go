package importer

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/importer/rowfile"
)

// schema matches the columns of any file to the fields of one kind.
type schema struct {
	kind   string
	fields []field
	ranks  [roles]map[string]int // by normal name; lower is better
	mapped map[role]string       // from --map; "" leaves the field out
}

// binding is the column of each role in rows of one shape, or -1.
type binding struct {
	at [roles]int
	// date and clock are set when a time is split over two columns.
	date, clock int
}

func newSchema(opts Options) (*schema, error) {
	s := &schema{kind: opts.Kind, fields: slices.Clone(kinds[opts.Kind]), mapped: map[role]string{}}
	if s.fields == nil {
		return nil, fmt.Errorf("cannot import %q: the kinds are tweets, follows, mutes, blocks and events", opts.Kind)
	}
	for _, f := range s.fields {
		s.ranks[f.role] = map[string]int{}
		for rank, tier := range slices.Backward(f.synonyms) {
			for name := range strings.FieldsSeq(tier) {
				s.ranks[f.role][name] = rank
			}
		}
		if f.role == roleTarget {
			s.ranks[f.role][normal(f.name)] = -1
		}
	}
	for _, name := range slices.Sorted(maps.Keys(opts.Map)) {
		f, err := s.fieldNamed(name)
		if err != nil {
			return nil, err
		}
		s.mapped[f.role] = strings.TrimSpace(opts.Map[name])
	}
	if opts.Type != "" {
		s.mapped[roleType] = ""
		s.fields = slices.DeleteFunc(s.fields, func(f field) bool { return f.role == roleType })
	}
	return s, nil
}

// fieldNamed also takes a synonym, as in --map follower=a.
func (s *schema) fieldNamed(name string) (field, error) {
	var names []string
	for _, f := range s.fields {
		if _, ok := s.ranks[f.role][normal(name)]; ok {
			return f, nil
		}
		names = append(names, f.name)
	}
	return field{}, fmt.Errorf("--map takes field=column, and %s have no field %q; they have %s", s.kind, name, strings.Join(names, ", "))
}

func (s *schema) name(r role) string {
	for _, f := range s.fields {
		if f.role == r {
			return f.name
		}
	}
	return ""
}

// Knows implements rowfile.Schema.
func (s *schema) Knows(name string) bool {
	name = strings.TrimSpace(name)
	for _, f := range s.fields {
		_, synonym := s.ranks[f.role][normal(name)]
		if column := s.mapped[f.role]; synonym || (column != "" && sameName(column, name)) {
			return true
		}
	}
	return false
}

func sameName(a, b string) bool { return a == b || (normal(a) == normal(b) && normal(a) != "") }

// Fits implements rowfile.Schema.
func (s *schema) Fits(columns []rowfile.Column) error {
	b, err := s.bind(columns)
	if err != nil {
		return err
	}
	for _, f := range s.fields {
		if column := s.mapped[f.role]; column != "" && b.at[f.role] < 0 {
			return fmt.Errorf("--map %s=%s: there is no such column among %s", f.name, column, listed(columns))
		}
	}
	return s.complete(b, columns)
}

func (s *schema) complete(b binding, columns []rowfile.Column) error {
	for _, f := range s.fields {
		missing := f.required || (f.role == roleText && b.at[roleMedia] < 0 && b.at[roleRetweetOf] < 0)
		if !missing || b.at[f.role] >= 0 {
			continue
		}
		advice := fmt.Sprintf("name it with --map %s=COLUMN", f.name)
		switch f.role {
		case roleType:
			advice += ", or give all rows one with --type"
		case roleItem:
			advice += ", or give --lines if each line is an item"
		}
		return fmt.Errorf("no column for %s among %s; %s", f.name, listed(columns), advice)
	}
	return nil
}

// bind gives each field its best column. Fields that --map names choose first,
// and then those with the better name, so that no column serves twice by accident.
func (s *schema) bind(columns []rowfile.Column) (binding, error) {
	b := binding{date: -1, clock: -1}
	for r := range b.at {
		b.at[r] = -1
	}
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = normal(c.Name)
		// A member named without letters, such as metadata.👍, must not pass for its parent.
		if parent := slices.Index(names[:i], names[i]); parent >= 0 && strings.HasPrefix(c.Name, columns[parent].Name+".") {
			names[i] = ""
		}
	}
	for r, want := range s.mapped {
		if want == "" {
			continue
		}
		if b.at[r] = slices.IndexFunc(columns, func(c rowfile.Column) bool { return c.Name == want }); b.at[r] < 0 {
			b.at[r] = slices.IndexFunc(columns, func(c rowfile.Column) bool { return sameName(c.Name, want) })
		}
	}
	for _, f := range s.fields {
		if _, isMapped := s.mapped[f.role]; isMapped {
			continue
		}
		best := s.candidates(f.role, columns, names, b)
		if len(best) > 1 {
			one, other := columns[best[0]].Name, columns[best[1]].Name
			if one == other {
				return b, fmt.Errorf("two columns are named %q; rename one", one)
			}
			return b, fmt.Errorf("both %q and %q could be %s; choose with --map %s=COLUMN", one, other, f.name, f.name)
		}
		if len(best) == 1 {
			b.at[f.role] = best[0]
		}
	}
	if b.at[roleTarget] >= 0 && b.at[roleUser] >= 0 && s.vague(roleUser, names, b) && s.vague(roleTarget, names, b) {
		return b, errors.New("the columns do not say who " + s.kind + " whom; give --map user_id=COLUMN --map target_id=COLUMN")
	}
	if at := b.at[roleTime]; at >= 0 {
		b.date = slices.Index(names, strings.Replace(names[at], "time", "date", 1))
		b.clock = slices.Index(names, strings.Replace(names[at], "date", "time", 1))
	}
	return b, nil
}

// candidates returns the free columns of the best tier that has any.
func (s *schema) candidates(r role, columns []rowfile.Column, names []string, b binding) (best []int) {
	for i, name := range names {
		rank, ok := s.ranks[r][name]
		if !ok || slices.Contains(b.at[:], i) || (columns[i].Nested && r != roleMedia && r != roleMetadata) {
			continue
		}
		if len(best) == 0 || rank < s.ranks[r][names[best[0]]] {
			best = []int{i}
		} else if rank == s.ranks[r][names[best[0]]] {
			best = append(best, i)
		}
	}
	return best
}

func (s *schema) vague(r role, names []string, b binding) bool {
	_, isMapped := s.mapped[r]
	return !isMapped && slices.Contains(strings.Fields(eitherSide), names[b.at[r]])
}

// describe tells which columns are used for what, and which are not used.
func (s *schema) describe(b binding, columns []rowfile.Column) string {
	var used []string
	for _, f := range s.fields {
		if at := b.at[f.role]; at >= 0 {
			used = append(used, f.name+"="+columns[at].Name)
		}
	}
	var unused []rowfile.Column
	for i, c := range columns {
		if b.unused(i) && !c.Nested && c.Name != "" && (b.at[roleMetadata] < 0 || !strings.HasPrefix(c.Name, columns[b.at[roleMetadata]].Name+".")) {
			unused = append(unused, c)
		}
	}
	text := "reading " + strings.Join(used, " ")
	if len(unused) > 0 {
		text += "; not using " + listed(unused)
	}
	return text
}

func (b binding) unused(column int) bool {
	return !slices.Contains(b.at[:], column) && column != b.date && column != b.clock
}

func listed(columns []rowfile.Column) string {
	const most = 20
	var names []string
	for _, c := range columns[:min(len(columns), most)] {
		names = append(names, fmt.Sprintf("%.40q", c.Name))
	}
	if len(columns) > most {
		names = append(names, fmt.Sprintf("and %d more", len(columns)-most))
	}
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

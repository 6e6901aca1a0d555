package ingest

import (
	"net/url"
	"slices"

	"github.com/trendline/trendline/internal/counting/record"
)

// settings is an instance's copy of the categories' settings. It is replaced, never changed.
type settings struct {
	stored *record.Settings     // nil until the registry has answered
	byName map[string]*category // once it has, the built-in categories are always here
}

// category is one category's settings, in the form that a batch needs.
type category struct {
	record.Category
	registered bool
	// fields has every field that a combination names, in order, and escaped has the
	// same names as a scope writes them.
	fields, escaped []string
	combinations    [][]int // sorted indexes of fields
	admitted        scopeSet
}

func newSettings(stored *record.Settings) *settings {
	s := &settings{stored: stored, byName: map[string]*category{}}
	if stored == nil {
		return s
	}
	for _, name := range record.Builtin {
		s.byName[name] = &category{Category: record.NewCategory(name)}
	}
	for _, c := range stored.Categories {
		s.byName[c.Name] = registeredCategory(c)
	}
	return s
}

func registeredCategory(stored record.Category) *category {
	c := &category{Category: stored, registered: true, fields: sortedUnion(stored.Scopes...)}
	for _, name := range c.fields {
		c.escaped = append(c.escaped, url.QueryEscape(name))
	}
	for _, names := range stored.Scopes {
		var indexes []int
		for i, name := range c.fields {
			if slices.Contains(names, name) {
				indexes = append(indexes, i)
			}
		}
		c.combinations = append(c.combinations, indexes)
	}
	return c
}

func sortedUnion(lists ...[]string) []string {
	union := append([]string{}, slices.Concat(lists...)...)
	slices.Sort(union)
	return slices.Compact(union)
}

package record

import (
	"net/url"
	"slices"
	"strings"
)

// Category is trending.Category, which documents it and converts to it.
type Category struct {
	Name   string
	Scopes [][]string
	Public bool
}

// CategoryChange is trending.CategoryChange, which documents it and converts to it.
type CategoryChange struct {
	Scopes [][]string
	Public *bool
}

// Settings is every registered category, at one version.
type Settings struct {
	Version    int64
	Categories []Category
	// Removals is empty for an engine without a durable log.
	Removals Removals
}

// NewCategory returns the settings that a category has until they are changed.
func NewCategory(name string) Category {
	return Category{Name: name, Scopes: [][]string{}, Public: !Transient(name)}
}

// With returns the settings after a change.
func (c Category) With(change CategoryChange) Category {
	if change.Scopes != nil {
		c.Scopes = change.Scopes
	}
	if change.Public != nil {
		c.Public = *change.Public
	}
	return c
}

// Declares reports whether a canonical scope has exactly the fields of one of the
// category's combinations.
func (c Category) Declares(scope string) bool {
	size := strings.Count(scope, "&") + 1
	return slices.ContainsFunc(c.Scopes, func(combination []string) bool {
		for pair := range strings.SplitSeq(scope, "&") {
			escaped, _, _ := strings.Cut(pair, "=")
			if name, _ := url.QueryUnescape(escaped); !slices.Contains(combination, name) {
				return false
			}
		}
		return len(combination) == size
	})
}

// Admission is a registry's answer to a request to count some scopes of a category. The limit on scopes
// gives each category a fixed number of places, and a scope is counted only if it has one. A scope that
// is in neither list was refused.
type Admission struct {
	// Held are the scopes that already had a place, and Added those that have just got one.
	Held, Added []string
	// Full says that no place is left. The two lists then have all the category's scopes.
	Full bool
}

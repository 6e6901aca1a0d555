package ingest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
)

const (
	maxCombinations    = 8
	maxCombinationSize = 4
	maxFieldNameBytes  = 64
)

// Members are the names of an event's own parts in JSON. A field that an event is scoped by must have
// another name.
var Members = [...]string{"item_id", "type", "timestamp", "count", "user_id"}

// Category returns a category's settings as they are stored now.
func (p *Pipeline) Category(ctx context.Context, name string) (record.Category, error) {
	name, err := parseCategory("name", name)
	if err == nil {
		err = p.settings.refresh(ctx)
	}
	if err != nil {
		return record.Category{}, err
	}
	c := p.settings.current.Load().byName[name]
	if c == nil {
		return record.Category{}, noCategory(name)
	}
	scopes := make([][]string, len(c.Scopes)) // A copy, since the cached settings must not change.
	for i, combination := range c.Scopes {
		scopes[i] = slices.Clone(combination)
	}
	return c.With(record.CategoryChange{Scopes: scopes}), nil
}

func noCategory(name string) error { return fault.NotFound.New("there is no category %q", name) }

// SetCategory changes a category's settings, and registers it if it is new.
func (p *Pipeline) SetCategory(ctx context.Context, name string, change record.CategoryChange) (record.Category, error) {
	name, err := parseCategory("name", name)
	if err == nil {
		err = checkCombinations(name, change.Scopes)
	}
	if err == nil && record.Transient(name) && change.Public != nil && *change.Public {
		err = fault.Invalid.New("public: %q is always private, because phrases could rebuild an erased tweet", name)
	}
	if err != nil {
		return record.Category{}, err
	}
	if err = p.Registry.SetCategory(ctx, name, change, p.config.MaxCategories); errors.Is(err, fault.Invalid) {
		if wire.IsDotSegment(name) {
			return record.Category{}, fault.At(wire.ErrDotSegment, "name")
		}
		err = fault.Invalid.New("name: %q would be a new category, but the limit of %d is reached", name, p.config.MaxCategories)
	}
	if err != nil {
		return record.Category{}, err
	}
	return p.Category(ctx, name)
}

func checkCombinations(category string, combinations [][]string) error {
	if len(combinations) > maxCombinations {
		return fault.Invalid.New("scopes: must be at most %d combinations of fields", maxCombinations)
	}
	for i, names := range combinations {
		sorted := sortedUnion(names)
		switch {
		case len(names) < 1 || len(names) > maxCombinationSize || len(sorted) < len(names):
			return fault.Invalid.New("scopes: combination %d must name 1 to %d different fields", i+1, maxCombinationSize)
		case slices.ContainsFunc(combinations[:i], func(earlier []string) bool { return slices.Equal(sortedUnion(earlier), sorted) }):
			return fault.Invalid.New("scopes: combination %d has the same fields as an earlier one", i+1)
		}
		for _, name := range names {
			if err := checkFieldName(category, name); err != nil {
				return fault.At(err, "scopes: %.64q", name)
			}
		}
	}
	return nil
}

func checkFieldName(category, name string) error {
	switch {
	case name == "" || len(name) > maxFieldNameBytes || !utf8.ValidString(name) ||
		strings.ContainsAny(name, "[]") || strings.ContainsFunc(name, unicode.IsControl):
		return fault.Invalid.New("a field's name must be 1 to %d bytes, without square brackets or control characters", maxFieldNameBytes)
	case slices.Contains(Members[:], name) && !slices.Contains(record.Builtin, category): // A tweet's metadata may use any name.
		return fault.Invalid.New("is a part of every event, and not a field; send the value under another name too")
	}
	return nil
}

// Room returns how many categories can be added to those known.
func (p *Pipeline) Room(known []string) int { return record.Room(known, p.config.MaxCategories) }

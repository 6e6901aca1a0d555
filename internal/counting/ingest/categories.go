package ingest

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
)

// Categories lists the categories that have had events or been declared, in order.
func (p *Pipeline) Categories(ctx context.Context) ([]string, error) {
	registered, err := p.Registry.Categories(ctx)
	if err != nil {
		return nil, err
	}
	return sortedUnion(registered, p.Folder.Categories()), nil
}

// Series returns the series that a query of a category and a canonical scope reads,
// and whether the category is known. It refuses a scope whose combination of fields the
// category does not declare.
func (p *Pipeline) Series(ctx context.Context, category, scope string) (series string, known bool, err error) {
	c, err := p.settings.find(ctx, category, scope)
	if err != nil {
		return "", false, err
	}
	if c != nil && scope != "" && !c.Declares(scope) {
		asked, _ := json.Marshal(slices.Sorted(maps.Keys(record.ScopeFields(scope))))
		declared, _ := json.Marshal(c.Scopes)
		return "", true, fault.Invalid.New("scope: %q is not counted by %.300s; its scopes are %s", category, asked, declared)
	}
	return record.Series(category, scope), c != nil, nil
}

// Private reports whether a category is kept from user tokens.
func (p *Pipeline) Private(ctx context.Context, category string) (bool, error) {
	c, err := p.settings.find(ctx, category, "")
	return c != nil && !c.Public, err
}

// unregistered returns those of some categories that the log has yet to register.
func (p *Pipeline) unregistered(names []string) (missing []string) {
	known := p.settings.current.Load().byName
	for _, name := range names {
		if c := known[name]; c == nil || !c.registered {
			missing = append(missing, name)
		}
	}
	return missing
}

// checkRoom refuses a new category if the known categories and those of a batch have already reached
// the limit. This is only an early check: the log checks again when it registers the category.
func (p *Pipeline) checkRoom(category string, batch []string) error {
	known := slices.Collect(maps.Keys(p.settings.current.Load().byName))
	return record.CheckRoom(sortedUnion(known, batch), category, p.config.MaxCategories)
}

// learnCategories reads the settings again after the log has registered a category, or refused one.
// With current settings, Batch.Add can say which event has the category that is past the limit.
func (p *Pipeline) learnCategories(ctx context.Context, a record.Append, err error) {
	if len(a.Categories) > 0 && (err == nil || errors.Is(err, fault.Invalid)) {
		_ = p.settings.refresh(ctx) // If it fails, the next batch registers them again.
	}
}

package ingest

import (
	"strings"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
)

// usedCategory is a category that a batch has met, with its settings at that moment.
type usedCategory struct {
	*category
	listed  bool    // it is in Batch.categories
	pending []int32 // its scopes that have yet to be admitted
	// placesRead says that the batch has asked which of its scopes have a place.
	placesRead bool
}

// use makes a category, as an event wrote it, the current one.
func (b *Batch) use(written string) error {
	if written == b.category && written != "" {
		return nil
	}
	return b.switchTo(written)
}

func (b *Batch) switchTo(written string) error {
	index, met := b.names[written]
	if !met {
		c, err := b.lookUp(written)
		if err != nil {
			return err
		}
		if index, met = b.names[c.Name]; !met {
			index, b.used = len(b.used), append(b.used, usedCategory{category: c})
			b.names[c.Name] = index
		}
		if written != c.Name {
			b.names[strings.Clone(written)] = index
		}
	}
	b.current, b.category = &b.used[index], b.used[index].Name
	return nil
}

// lookUp returns a category's settings. If this instance's copy of the settings lacks the category,
// lookUp asks the registry, since another instance may have just declared it. It asks at most once for
// each batch.
func (b *Batch) lookUp(written string) (*category, error) {
	if !b.trusted && strings.HasPrefix(strings.ToLower(written), "tweet:") {
		return nil, fault.Invalid.New("type: %.64q takes no events, because only tweets count into the categories that start with tweet:", written)
	}
	cache := b.pipeline.settings
	if c := cache.current.Load().byName[written]; c != nil {
		return c, nil
	}
	name, err := parseCategory("type", strings.Clone(written))
	if err != nil {
		return nil, err
	}
	if cache.current.Load().byName[name] == nil && !b.refreshed && !b.trusted && b.err == nil {
		b.refreshed, b.err = true, cache.refresh(cache.life)
	}
	if c := cache.current.Load().byName[name]; c != nil {
		return c, nil
	}
	if !b.trusted && b.err == nil {
		err = b.pipeline.checkRoom(name, b.categories)
	}
	return &category{Category: record.NewCategory(name)}, err
}

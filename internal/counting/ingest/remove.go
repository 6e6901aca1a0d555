package ingest

import (
	"context"
	"slices"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
)

// RemoveCategory removes a category with its settings, scopes and counts. Its blocklist stays.
func (p *Pipeline) RemoveCategory(ctx context.Context, name string) error {
	if !p.Enter() {
		return ErrClosed
	}
	defer p.Leave()
	name, err := parseCategory("name", name)
	if err != nil {
		return err
	}
	if slices.Contains(record.Builtin, name) {
		return fault.Invalid.New("name: %q is built in, and cannot be removed", name)
	}
	known, err := p.Categories(ctx)
	if err != nil {
		return err
	}
	if !slices.Contains(known, name) {
		return noCategory(name)
	}
	if err := p.Registry.RemoveCategory(ctx, name); err != nil {
		return err
	}
	_ = p.settings.refresh(ctx) // The next poll does it otherwise.
	if err = p.Folder.Purge(ctx, name); err != nil && p.durable {
		p.config.Logger.Warn("a removed category's buckets stay in Redis, unread, until they expire", "category", name, "error", err)
		return nil
	}
	return Unreachable(err)
}

// Removal returns the log positions of a category's latest removal, or nil. It and Private read the
// same copy of the settings, so Removal knows of a removal from the moment that Private stops reporting
// the category. A reader that skips the buckets from before these positions therefore never shows the
// counts of a private category that was removed.
func (p *Pipeline) Removal(category string) record.Positions {
	if stored := p.settings.current.Load().stored; stored != nil {
		return stored.Removals[category]
	}
	return nil
}

// registerAgain registers a batch's categories again. It is called when another writer has added a
// record to this instance's partition, as the removal of a category does. The instance's settings may
// then have listed a category that was already gone, which the batch's events have now started afresh.
func (p *Pipeline) registerAgain(ctx context.Context, b *Batch, interruptions int64) {
	if p.settings.refresh(ctx) != nil {
		return
	}
	p.interruptions.Store(interruptions)
	if a := p.newAppend(b, Guard{}); len(a.Categories) > 0 {
		_, err := p.Log.Admit(ctx, a) // The events count whether or not this succeeds.
		p.learnCategories(ctx, a, err)
	}
}

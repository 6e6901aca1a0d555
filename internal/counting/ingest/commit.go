package ingest

import (
	"context"
	"errors"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
)

// Guard makes a Commit safe to repeat. It takes effect atomically with the
// events, and needs a durable log. The zero value guards nothing.
type Guard struct {
	// Key is remembered for 24 hours. A Commit with the same Key and Fingerprint
	// changes nothing and gives the first one's result; with another Fingerprint
	// it is fault.Conflict.
	Key         string
	Fingerprint []byte
	Cursor      Cursor
}

// Cursor is a compare-and-set of a named, durable position in some source of
// events. One that has never been set is at 0.
type Cursor struct {
	Name     string
	From, To int64
}

// ErrCursorMoved refuses a Commit whose cursor is not at From.
var ErrCursorMoved = record.ErrCursorMoved

// Commit counts a batch, and returns the number of its events once they are in
// the log. After fault.Unavailable they may or may not be: only a guard makes it
// safe to try again. An empty batch can still move a cursor.
func (p *Pipeline) Commit(ctx context.Context, b *Batch, g Guard) (accepted int, err error) {
	if !p.Enter() {
		return 0, ErrClosed
	}
	defer p.Leave()
	if b.events == 0 && g.Key == "" && g.Cursor.Name == "" {
		return 0, nil
	}
	var receipt record.Receipt
	if b.events > 0 { // A guard alone adds nothing to the fold's work.
		err = p.Folder.WaitForRoom(ctx)
	}
	if err == nil {
		receipt, err = p.append(ctx, b, g)
	}
	if errors.Is(err, fault.Unavailable) {
		p.refused.Add(int64(b.events))
	} else if err == nil && !receipt.Replayed {
		p.events.Add(int64(receipt.Events))
		p.unscoped.Add(int64(b.Unscoped()))
	}
	return receipt.Events, err
}

func (p *Pipeline) append(ctx context.Context, b *Batch, g Guard) (record.Receipt, error) {
	if err := b.prepare(ctx); err != nil {
		return record.Receipt{}, err
	}
	interruptions := p.interruptions.Load()
	a := p.newAppend(b, g)
	a.Record = b.builder.Record()
	receipt, err := p.Log.Append(ctx, a)
	p.learnCategories(ctx, a, err)
	if receipt.Interruptions > interruptions {
		p.registerAgain(ctx, b, receipt.Interruptions)
	}
	return receipt, err
}

// prepare settles which scopes the batch counts in.
func (b *Batch) prepare(ctx context.Context) error {
	if b.err != nil {
		return b.err
	}
	return b.admitScopes(ctx, nil)
}

// Admit is for events that reach Commit later, through a queue. It refuses what Commit would refuse,
// and reserves the batch's categories and scopes, but counts nothing. It looks up the guard's key
// without storing it, and replayed says that a Commit has already used the key.
func (p *Pipeline) Admit(ctx context.Context, b *Batch, g Guard) (accepted int, replayed bool, err error) {
	if err := b.prepare(ctx); err != nil {
		return 0, false, err
	}
	a := p.newAppend(b, g)
	receipt, err := p.Log.Admit(ctx, a)
	p.learnCategories(ctx, a, err)
	if err != nil {
		return 0, false, err
	}
	return receipt.Events, receipt.Replayed, nil
}

func (p *Pipeline) newAppend(b *Batch, g Guard) record.Append {
	return record.Append{
		Events: b.events, Categories: p.unregistered(b.categories), MaxCategories: p.config.MaxCategories,
		Key: g.Key, Fingerprint: g.Fingerprint, Cursor: g.Cursor.Name, From: g.Cursor.From, To: g.Cursor.To,
	}
}

// Cursor returns where a cursor stands.
func (p *Pipeline) Cursor(ctx context.Context, name string) (int64, error) {
	return p.Log.Cursor(ctx, name)
}

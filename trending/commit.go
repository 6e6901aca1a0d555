package trending

import (
	"context"
	"database/sql"
	"errors"

	"github.com/trendline/trendline/internal/fault"
	"github.com/trendline/trendline/internal/record"
)

// Guard makes a Commit safe to repeat. It takes effect atomically with the
// events, and needs an engine with a log. The zero value guards nothing.
type Guard struct {
	// Key is remembered for 24 hours. A Commit with the same Key and Fingerprint
	// changes nothing and gives the first one's result; with another Fingerprint
	// it is ErrConflict.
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

// Add counts events: all of them, or on ErrInvalid none.
func (e *Engine) Add(ctx context.Context, events ...Event) error {
	b := e.NewBatch()
	defer b.Release()
	for i, ev := range events {
		if err := b.Add(ev); err != nil {
			return fault.At(err, "event %d", i+1)
		}
	}
	_, err := e.Commit(ctx, b, Guard{})
	return err
}

// Check returns the error that adding an event would give, without adding it.
func (e *Engine) Check(ev Event) error {
	b := e.NewBatch()
	defer b.Release()
	return b.Add(ev)
}

// Commit counts a batch, and returns the number of its events once they are in
// the log. After ErrUnavailable they may or may not be: only a guard makes it
// safe to try again. An empty batch can still move a cursor.
func (e *Engine) Commit(ctx context.Context, b *Batch, g Guard) (accepted int, err error) {
	if !e.enter() {
		return 0, errClosed
	}
	defer e.leave()
	if b.events == 0 && g.Key == "" && g.Cursor.Name == "" {
		return 0, nil
	}
	var receipt record.Receipt
	if err = e.folder.WaitForRoom(ctx); err == nil {
		a := e.newAppend(b, g)
		a.Record = b.builder.Record()
		receipt, err = e.log.Append(ctx, a)
		e.learnCategories(ctx, a, receipt, err)
	}
	if errors.Is(err, fault.Unavailable) {
		e.refused.Add(int64(b.events))
	} else if !receipt.Replayed {
		e.events.Add(int64(receipt.Events))
	}
	return receipt.Events, err
}

// Admit is for events that reach Commit later, through a queue. It refuses what
// Commit would refuse, and reserves the batch's categories, but counts nothing
// and only looks the guard's key up: replayed says that it has been committed.
func (e *Engine) Admit(ctx context.Context, b *Batch, g Guard) (accepted int, replayed bool, err error) {
	a := e.newAppend(b, g)
	receipt, err := e.log.Admit(ctx, a)
	e.learnCategories(ctx, a, receipt, err)
	if err != nil {
		return 0, false, err
	}
	return receipt.Events, receipt.Replayed, nil
}

func (e *Engine) newAppend(b *Batch, g Guard) record.Append {
	return record.Append{
		Events: b.events, Categories: e.categories.unknown(b.categories), MaxCategories: e.opts.MaxCategories,
		Key: g.Key, Fingerprint: g.Fingerprint, Cursor: g.Cursor.Name, From: g.Cursor.From, To: g.Cursor.To,
	}
}

// Cursor returns where a cursor stands.
func (e *Engine) Cursor(ctx context.Context, name string) (int64, error) {
	return e.log.Cursor(ctx, name)
}

// AddTx counts events if and only if tx commits. The transaction is on the
// log's database, and should end soon: it holds a partition until it does.
//
// A negative Count takes back earlier events of the same item and Time. No limit
// refuses the transaction: an event that cannot be counted is passed over, and
// so is its retraction.
func (e *Engine) AddTx(ctx context.Context, tx *sql.Tx, events ...Event) error {
	b := e.NewBatch()
	defer b.Release()
	b.trusted = true
	for _, ev := range events {
		if err := b.Add(ev); errors.Is(err, fault.TooLarge) {
			return err
		}
	}
	r := b.builder.Record()
	if len(r.Data) == 0 {
		return nil
	}
	e.events.Add(int64(b.events))
	return e.log.AppendTx(ctx, tx, r)
}

package ingest

import (
	"context"
	"database/sql"
	"iter"
	"strings"

	"github.com/trendline/trendline/internal/counting/record"
)

// txRecordBytes is the size at which AddTx appends a record and starts another.
const txRecordBytes = 4 << 20

// AddTx counts events if and only if tx commits. The transaction is on the
// log's database, and should end soon: it holds a partition until it does.
//
// An event's Fields is what ScopesTx returned for it, so it counts in those scopes
// whatever the category declares by now. A negative Count takes back earlier events of
// the same item and Time. No limit refuses the transaction: an event that cannot be
// counted is passed over, and so is its retraction.
func (p *Pipeline) AddTx(ctx context.Context, tx *sql.Tx, events iter.Seq[Event]) error {
	// Transient counts get records of their own, which the log can empty.
	lasting, transient := p.NewBatch(), p.NewBatch()
	defer lasting.Release()
	defer transient.Release()
	lasting.trusted, transient.trusted = true, true
	appendRecord := func(b *Batch) error {
		r := b.builder.Record()
		b.builder.Reset()
		if r.Transient = b == transient; len(r.Data) == 0 {
			return nil
		}
		return p.Log.AppendTx(ctx, tx, r)
	}
	for ev := range events {
		b := lasting
		if record.Transient(ev.Category) {
			b = transient
		}
		if _ = b.Add(ev); b.builder.Size() >= txRecordBytes {
			if err := appendRecord(b); err != nil {
				return err
			}
		}
	}
	p.events.Add(int64(lasting.events))
	if err := appendRecord(transient); err != nil {
		return err
	}
	return appendRecord(lasting)
}

// matchChosen is match for the events of AddTx, whose scopes are chosen already.
func (b *Batch) matchChosen(category, scopes string) {
	s := &b.scopes
	for scope := range strings.FieldsSeq(scopes) {
		s.key = append(append(append(s.key[:0], category...), record.ScopeSeparator...), scope...)
		index, known := s.index[string(s.key)]
		if !known {
			index, s.list = int32(len(s.list)), append(s.list, batchScope{series: string(s.key)})
			s.index[s.list[index].series] = index
		}
		s.matched = append(s.matched, index)
	}
}

// ScopesTx chooses the scopes of n events of a category, and reserves their places if tx commits.
// fields(i, names) gives the values that event i has for the named fields, in the form of Event.Fields.
// The result has a string for each event, with its scopes separated by spaces. It is nil if the
// category declares no scopes.
func (p *Pipeline) ScopesTx(ctx context.Context, tx *sql.Tx, category string, n int, fields func(i int, names []string) string) ([]string, error) {
	c, err := p.settings.find(ctx, category, "")
	if c == nil || len(c.fields) == 0 {
		return nil, err
	}
	b := p.NewBatch()
	defer b.Release()
	b.trusted, b.used = true, append(b.used, usedCategory{category: c})
	matched := make([][]int32, n)
	for i := range matched {
		b.scopes.matched = nil
		if err := b.match(&b.used[0], fields(i, c.fields)); err != nil {
			return nil, err
		}
		b.scopes.countUnscoped()
		matched[i] = b.scopes.matched
	}
	if err := b.admitScopes(ctx, tx); err != nil {
		return nil, err
	}
	p.unscoped.Add(int64(b.Unscoped()))
	chosen := make([]string, n)
	for i, indexes := range matched {
		var scopes []string
		for _, index := range indexes {
			if s := b.scopes.list[index]; s.state == scopeAdmitted {
				_, scope := record.SplitSeries(s.series)
				scopes = append(scopes, scope)
			}
		}
		chosen[i] = strings.Join(scopes, " ")
	}
	return chosen, nil
}

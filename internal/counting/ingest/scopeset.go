package ingest

import (
	"context"
	"database/sql"
	"slices"
	"sync"

	"github.com/trendline/trendline/internal/counting/record"
)

// scopeSet is the scopes of one category that an instance knows to have a place. It starts empty
// whenever the settings change, since a change can free places.
type scopeSet struct {
	mu     sync.RWMutex
	series map[string]string // each to itself, so that a batch need not copy it
	full   bool              // the set is complete, and no place is left
}

// find returns the set's copy of a series, or "", and whether the set is full.
func (s *scopeSet) find(series []byte) (found string, full bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.series[string(series)], s.full
}

func (s *scopeSet) add(category string, scopes []string, full bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.series == nil {
		s.series = map[string]string{}
	}
	for _, scope := range scopes {
		series := record.Series(category, scope)
		s.series[series] = series
	}
	s.full = s.full || full
}

// readPlaces reads all of a category's scopes that have a place, at most once for each batch. It is for
// a batch that has met enough new scopes to fill every place, and so asks for no more. That batch's
// later events must still count in the scopes that already had a place.
func (b *Batch) readPlaces(u *usedCategory) {
	if u.placesRead || b.err != nil {
		return
	}
	var scopes []string
	u.placesRead = true
	scopes, b.err = b.pipeline.Registry.Scopes(b.pipeline.settings.life, u.Name)
	u.admitted.add(u.Name, scopes, false)
}

// admitScopes asks the registry for places for the scopes that are new to this instance,
// inside tx unless that is nil. It takes the counts of those refused out of the batch.
func (b *Batch) admitScopes(ctx context.Context, tx *sql.Tx) error {
	for i := range b.used {
		if u := &b.used[i]; len(u.pending) > 0 {
			if err := b.admitCategory(ctx, tx, u); err != nil {
				return err
			}
		}
	}
	b.scopes.countWaiting()
	return nil
}

func (b *Batch) admitCategory(ctx context.Context, tx *sql.Tx, u *usedCategory) error {
	wanted := make([]string, len(u.pending))
	for i, index := range u.pending {
		_, wanted[i] = record.SplitSeries(b.scopes.list[index].series)
	}
	answer, err := b.pipeline.Registry.AdmitScopes(ctx, tx, u.Name, wanted, b.pipeline.config.MaxScopes)
	if err != nil {
		return err
	}
	admitted := sortedUnion(answer.Held, answer.Added)
	if tx == nil {
		u.admitted.add(u.Name, admitted, answer.Full)
	} else { // The transaction may yet be undone.
		u.admitted.add(u.Name, answer.Held, answer.Full && len(answer.Added) == 0)
	}
	for i, index := range u.pending {
		s := &b.scopes.list[index]
		s.state = scopeAdmitted
		if _, found := slices.BinarySearch(admitted, wanted[i]); !found {
			s.state = scopeRefused
			b.builder.Omit(s.series)
		}
	}
	u.pending = nil
	return nil
}

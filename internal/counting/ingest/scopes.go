package ingest

import (
	"net/url"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
)

type scopeState uint8

const (
	scopeAdmitted scopeState = iota
	scopePending             // the registry has yet to be asked for a place
	scopeRefused
)

type batchScope struct {
	series string
	state  scopeState
}

// batchScopes holds the scopes of a batch's events. The batch refers to a scope by its index in list.
type batchScopes struct {
	list  []batchScope
	index map[string]int32 // by series
	// waiting lists the scopes of each event that has a pending scope. A -1 ends each event's list.
	waiting  []int32
	unscoped int // events that miss a scope for want of a place

	matched []int32 // the current event's scopes
	values  [maxCombinations * maxCombinationSize]string
	key     []byte
}

// noPlace is the index that stands for every scope that is refused without asking the registry, so that
// such scopes take no memory.
const noPlace = 0

func (s *batchScopes) reset() {
	if s.index == nil || cap(s.list) > 64*(len(s.list)+16) { // Clearing it would cost more than the batch did.
		s.index, s.list = map[string]int32{}, nil
	}
	clear(s.index)
	s.list, s.waiting, s.unscoped = append(s.list[:0], batchScope{state: scopeRefused}), s.waiting[:0], 0
}

// match sets b.scopes.matched to the declared scopes whose fields an event has.
func (b *Batch) match(u *usedCategory, fields string) error {
	s := &b.scopes
	values := s.values[:len(u.escaped)]
	defer clear(values)
	for pair := range strings.SplitSeq(fields, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if i := slices.Index(u.escaped, name); i >= 0 {
			values[i] = value
		}
	}
	for _, combination := range u.combinations {
		if slices.ContainsFunc(combination, func(i int) bool { return values[i] == "" }) {
			continue
		}
		s.key = record.AppendSeries(s.key[:0], u.Name, u.escaped, values, combination)
		index, found := s.index[string(s.key)]
		if !found {
			var err error
			if index, err = b.addScope(u, values, combination); err != nil {
				return err
			}
		}
		s.matched = append(s.matched, index)
	}
	return nil
}

// addScope checks the series in b.scopes.key, puts it in canonical form, adds it to the batch's scopes,
// and returns its index.
func (b *Batch) addScope(u *usedCategory, values []string, combination []int) (int32, error) {
	s := &b.scopes
	series, full := u.admitted.find(s.key)
	// A batch asks for no more places than a category has, which bounds a request's memory. The tweets
	// of one transaction are few enough without this bound.
	enough := len(u.pending) >= b.pipeline.config.MaxScopes && !b.trusted
	if series == "" { // It is new, or is not in canonical form, or is not valid.
		for _, i := range combination {
			value, err := url.QueryUnescape(values[i])
			if err != nil {
				return 0, fault.Invalid.New("%s: must be escaped as in a URL's query", u.fields[i])
			}
			if err := record.CheckFieldValue(value); err != nil {
				return 0, fault.At(err, "%s", u.fields[i])
			}
			values[i] = url.QueryEscape(value)
		}
		s.key = record.AppendSeries(s.key[:0], u.Name, u.escaped, values, combination)
		if index, found := s.index[string(s.key)]; found {
			return index, nil
		}
		if enough {
			b.readPlaces(u)
		}
		series, full = u.admitted.find(s.key)
	}
	scope, index := batchScope{series: series}, int32(len(s.list))
	if series == "" {
		if full || enough {
			return noPlace, nil
		}
		scope, u.pending = batchScope{string(s.key), scopePending}, append(u.pending, index)
	}
	s.list, s.index[scope.series] = append(s.list, scope), index
	return index, nil
}

// countUnscoped counts the current event as unscoped if one of its scopes was refused. If one is pending
// instead, it leaves the event for countWaiting.
func (s *batchScopes) countUnscoped() {
	switch {
	case s.any(s.matched, scopeRefused):
		s.unscoped++
	case s.any(s.matched, scopePending):
		s.waiting = append(append(s.waiting, s.matched...), -1)
	}
}

// countWaiting counts as unscoped each waiting event that had a scope refused. No scope may still be
// pending.
func (s *batchScopes) countWaiting() {
	for rest := s.waiting; len(rest) > 0; {
		end := slices.Index(rest, -1)
		if s.any(rest[:end], scopeRefused) {
			s.unscoped++
		}
		rest = rest[end+1:]
	}
	s.waiting = s.waiting[:0]
}

func (s *batchScopes) any(scopes []int32, state scopeState) bool {
	return slices.ContainsFunc(scopes, func(i int32) bool { return s.list[i].state == state })
}

package search

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/span"
)

const (
	maxQueryBytes = 1024
	maxTerms      = 32
)

// Query is a parsed search. The index finds candidates by its plan, and Match decides among them.
type Query struct {
	// Before and After bound the ids of the matches, as until: and since: ask.
	Before, After int64

	clauses []clause
	plan    []union
}

// clause holds when any of its terms does.
type clause []term

// Parse reads a query: terms that must all hold, separated by spaces or AND. OR joins the
// two terms beside it into one. A term is a word, "a phrase", a #tag, from:user or
// from:"a user", any of them after a minus, or since: or until: with a date.
func Parse(q string) (*Query, error) {
	if len(q) > maxQueryBytes {
		return nil, fault.Invalid.New("q: is longer than %d bytes", maxQueryBytes)
	}
	if !utf8.ValidString(q) || strings.ContainsRune(q, 0) {
		return nil, fault.Invalid.New("q: must be UTF-8 text without NUL")
	}
	terms, err := cutTerms(q)
	if err != nil {
		return nil, err
	}
	query := &Query{Before: span.Top}
	if err := query.join(terms); err != nil {
		return nil, err
	}
	switch query.plan = plan(query.clauses); {
	case len(slices.Concat(query.clauses...)) > maxTerms:
		return nil, fault.Invalid.New("q: has more than %d terms", maxTerms)
	case len(query.clauses) == 0:
		return nil, fault.Invalid.New(`q: needs a word, "a phrase", a #tag or from:user`)
	case len(query.plan) == 0:
		return nil, fault.Invalid.New("q: needs a term without a minus, and not joined by OR to one that has it; put quotes around text that starts with one")
	}
	return query, nil
}

// join applies the operators and the dates. An operator that starts or ends the query
// is a word, as in "Portland OR".
func (q *Query) join(terms []term) error {
	isOperator := func(i int) bool { return 0 < i && i < len(terms)-1 && terms[i].operator != "" }
	isOr := func(i int) bool { return isOperator(i) && terms[i].operator == or }
	hasOr := false
	for i := range terms {
		hasOr = hasOr || isOr(i)
	}
	var since, until time.Time
	for i, t := range terms {
		switch {
		case isOperator(i) && (terms[i-1].operator != "" || terms[i+1].operator != ""):
			return fault.Invalid.New("q: %s needs a term on each side; put quotes around it to find the word", t.operator)
		case isOperator(i):
		case hasOr && t.enclosed && !isOr(i-1):
			return fault.Invalid.New("q: in a query with OR, parentheses may only hold terms that OR joins, and take no minus")
		case t.isDate() && (t.negated || isOr(i-1) || isOr(i+1)):
			return fault.Invalid.New("q: since: and until: apply to the whole query, and take neither a minus nor OR")
		case t.since != nil:
			since, q.After = *t.since, max(q.After, firstIDAt(*t.since)-1)
		case t.until != nil:
			until, q.Before = *t.until, min(q.Before, firstIDAt(*t.until))
		case isOr(i - 1):
			q.clauses[len(q.clauses)-1] = append(q.clauses[len(q.clauses)-1], t)
		default:
			q.clauses = append(q.clauses, clause{t})
		}
	}
	if !until.IsZero() && !since.Before(until) {
		return fault.Invalid.New("q: since: must be before until:, whose own day is left out")
	}
	return nil
}

func firstIDAt(t time.Time) int64 {
	if !t.Before(snowflake.End) {
		return span.Top
	}
	return snowflake.FirstAt(t)
}

package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	maxQueryBytes = 1024
	maxTerms      = 32

	// maxLookups bounds Query.Tokens: more would cost the index more than they save Match.
	maxLookups = 8

	fromPrefix = "from:"
	quotes     = `"“”„＂`
)

// Query is a parsed search. An index finds candidates by Tokens, or by From
// when there are none, and Match decides among them.
type Query struct {
	// Tokens are among the tokens of every text that matches, the likely
	// rarest first. There are at most 8, and none only when From is set.
	Tokens []string
	// From is the author of every match, or empty.
	From string

	terms []term
}

// term is one condition. It has an author, a tag or units.
type term struct {
	negated bool
	author  string
	tag     string
	units   []unit
}

// Parse reads a query: terms that must all hold, separated by spaces. A term is
// a word, "a phrase", a #tag, from:user or from:"a user", or any of them after
// a minus. All other punctuation, and a quote that is never closed, is text to find.
func Parse(q string) (*Query, error) {
	if len(q) > maxQueryBytes {
		return nil, fault.Invalid.New("q: is longer than %d bytes", maxQueryBytes)
	}
	if !utf8.ValidString(q) || strings.ContainsRune(q, 0) {
		return nil, fault.Invalid.New("q: must be UTF-8 text without NUL")
	}
	var query Query
	for q = strings.TrimSpace(q); q != ""; q = strings.TrimSpace(q) {
		var t term
		if t, q = cutTerm(q); t.author != "" || t.tag != "" || len(t.units) > 0 {
			query.add(t)
		}
	}
	switch {
	case len(query.terms) > maxTerms:
		return nil, fault.Invalid.New("q: has more than %d terms", maxTerms)
	case len(query.terms) == 0:
		return nil, fault.Invalid.New(`q: needs a word, "a phrase", a #tag or from:user`)
	case len(query.Tokens) == 0 && query.From == "":
		return nil, fault.Invalid.New("q: needs a term without a minus; put quotes around text that starts with one")
	}
	slices.SortFunc(query.Tokens, func(a, b string) int {
		if order := rarity(b) - rarity(a); order != 0 {
			return order
		}
		return strings.Compare(a, b)
	})
	query.Tokens = slices.Compact(query.Tokens)
	query.Tokens = query.Tokens[:min(len(query.Tokens), maxLookups)]
	return &query, nil
}

func (q *Query) add(t term) {
	q.terms = append(q.terms, t)
	switch {
	case t.negated:
	case t.tag != "":
		q.Tokens = append(q.Tokens, tagToken(t.tag))
	case t.author == "":
		q.Tokens = appendLookups(q.Tokens, t.units)
	case q.From == "" || q.From == t.author:
		q.From = t.author
	default:
		// No tweet has two authors. No text has this token either, so the index says so at once.
		q.Tokens = append(q.Tokens, fromPrefix)
	}
}

// cutTerm reads the term that starts q.
func cutTerm(q string) (t term, rest string) {
	if bare, _ := cutBare(q); len(bare) > 1 && bare[0] == '-' {
		t.negated, q = true, q[1:]
	}
	bare, rest := cutBare(q)
	if len(bare) > len(fromPrefix) && strings.EqualFold(bare[:len(fromPrefix)], fromPrefix) {
		t.author = bare[len(fromPrefix):]
		if author, after, ok := cutQuoted(q[len(fromPrefix):]); ok && author != "" {
			t.author, rest = author, after
		}
	} else if phrase, after, ok := cutQuoted(q); ok {
		t.units, rest = split(phrase), after
	} else if t.tag = wholeTag(bare); t.tag == "" {
		t.units = split(bare)
	}
	return t, rest
}

func cutBare(q string) (bare, rest string) {
	if end := strings.IndexFunc(q, unicode.IsSpace); end >= 0 {
		return q[:end], q[end:]
	}
	return q, ""
}

func cutQuoted(q string) (inside, rest string, ok bool) {
	opening, start := utf8.DecodeRuneInString(q)
	end := strings.IndexAny(q[start:], quotes)
	if end < 0 || !strings.ContainsRune(quotes, opening) {
		return "", q, false
	}
	_, closing := utf8.DecodeRuneInString(q[start+end:])
	return q[start : start+end], q[start+end+closing:], true
}

// wholeTag returns the key of the hashtag that is all of s, or "".
func wholeTag(s string) string {
	_, sign := utf8.DecodeRuneInString(s)
	if tags := hashtag.Extract(s); len(tags) == 1 && tags[0].Spelling == s[sign:] {
		return tags[0].Key
	}
	return ""
}

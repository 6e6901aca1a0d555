package search

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
)

const or, and = "OR", "AND"

// term is one condition. It has authors, a tag, units or a date.
type term struct {
	negated bool
	// authors are the ids that one from: may mean.
	authors      []string
	tag          unit
	units        []unit
	since, until *time.Time

	// operator is set if the units are OR or AND, in capitals and without quotes.
	operator string
	// enclosed says that the term follows another inside parentheses, or that a minus stands before those.
	enclosed bool
	// stray says that the term is a lone punctuation mark, such as the question mark that French puts after a
	// space.
	stray bool
}

func (t term) isDate() bool { return t.since != nil || t.until != nil }

// cutTerms reads a query's terms. Stray marks count only if there is nothing else to find.
func cutTerms(q string) (terms []term, err error) {
	open, filled := false, false // whether a parenthesis is open, and holds a term
	for q = strings.TrimSpace(q); q != ""; q = strings.TrimSpace(q) {
		t, rest, err := cutTerm(q)
		if err != nil {
			return nil, err
		}
		written := q[:len(q)-len(rest)]
		closes := strings.Contains(written, ")")
		if t.enclosed = filled || strings.HasPrefix(written, "-(") && !closes; len(t.authors)+len(t.tag.text)+len(t.units) > 0 || t.isDate() {
			terms = append(terms, t)
		}
		open = (open || written[0] == '(') && !closes
		filled, q = open && (filled || !t.stray), rest
	}
	if slices.ContainsFunc(terms, func(t term) bool { return !t.stray && !t.negated && !t.isDate() && t.operator == "" }) {
		terms = slices.DeleteFunc(terms, func(t term) bool { return t.stray })
	}
	return terms, nil
}

// cutTerm reads the term that starts q.
func cutTerm(q string) (t term, rest string, err error) {
	if word, _ := cutWord(skipBrackets(q)); len(word) > 1 && word[0] == '-' {
		t.negated, q = true, skipBrackets(q)[1:]
	}
	q = skipBrackets(q)
	word, rest := cutWord(q)
	name, value, _ := strings.Cut(word, ":")
	if value == "" {
		name = ""
	}
	switch phrase, after, quoted := cutQuoted(q); {
	case quoted:
		t.units, rest = split(phrase), after
	case strings.EqualFold(name, "from"):
		// An id may itself start with @ or end with a mark, so both readings count.
		t.authors = slices.Compact([]string{cmp.Or(strings.TrimRight(strings.TrimLeft(value, "@＠"), sentenceMarks), value), value})
		if author, after, ok := cutQuoted(q[len(name)+1:]); ok && author != "" {
			t.authors, rest = []string{author}, after
		}
		err = check.UserIn("q: from", t.authors[0])
	case strings.EqualFold(name, "since"):
		t.since, err = parseDate(name, value)
	case strings.EqualFold(name, "until"):
		t.until, err = parseDate(name, value)
	default:
		if key := wholeTag(word); key != "" {
			t.tag = tagUnit(key)
			break
		}
		trimmed := trimPunctuation(word)
		t.units = split(cmp.Or(trimmed, word))
		t.stray = trimmed == "" && !t.negated && !slices.ContainsFunc(t.units, func(u unit) bool { return u.text != t.units[0].text })
		if !t.negated && (word == or || word == and) {
			t.operator = word
		}
	}
	return t, rest, err
}

func parseDate(name, value string) (*time.Time, error) {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.Parse(layout, strings.TrimRight(value, sentenceMarks)); err == nil {
			return &t, nil
		}
	}
	return nil, fault.Invalid.New("q: %s: takes a date such as 2026-03-19, or a time such as 2026-03-19T18:30:00Z, not %.40q", name, value)
}

// wholeTag returns the key of the hashtag that is all of a word but its punctuation, or "".
func wholeTag(word string) string {
	for at, tag := range hashtag.Tags(word) {
		if trimPunctuation(word[:at.Start]+word[at.End:]) == "" {
			return tag.Key
		}
	}
	return ""
}

func cutWord(q string) (word, rest string) {
	if end := strings.IndexFunc(q, unicode.IsSpace); end >= 0 {
		return q[:end], q[end:]
	}
	return q, ""
}

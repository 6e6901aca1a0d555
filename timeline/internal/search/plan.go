package search

import (
	"cmp"
	"slices"
	"strings"
)

// maxLookups is how many lists a search reads, unless one OR needs more. The other
// terms are checked against the text.
const maxLookups = 6

// lookup names a list of tweets: an author's, or else a token's.
type lookup struct {
	author, token string
	// outdated is the token as the first release indexed it.
	outdated string
}

// union is a set of lists such that every match of a query is in at least one of them.
type union []lookup

// plan returns the unions to intersect for a query's clauses, the likely shortest first.
func plan(clauses []clause) (chosen []union) {
	var all []union
	for _, c := range clauses {
		switch {
		case slices.ContainsFunc(c, func(t term) bool { return t.negated }):
		case len(c) == 1:
			all = append(all, c[0].unions()...)
		default:
			var either union
			for _, t := range c {
				either = append(either, slices.MinFunc(t.unions(), rarestFirst)...)
			}
			all = append(all, either)
		}
	}
	slices.SortStableFunc(all, rarestFirst)
	lookups := 0
	for _, u := range all {
		if (lookups == 0 || lookups+len(u) <= maxLookups) && !slices.ContainsFunc(chosen, func(c union) bool { return slices.Equal(c, u) }) {
			chosen, lookups = append(chosen, u), lookups+len(u)
		}
	}
	return chosen
}

// unions returns the unions that each hold every match of the term. A pair of characters is rarer than either
// of its characters, so the pair is looked up in place of both.
func (t term) unions() (all []union) {
	add := func(token, outdated string) {
		all = append(all, union{{token: clip(token), outdated: clip(outdated)}})
	}
	for i, u := range t.units {
		if pairEndsAt(t.units, i) {
			add(t.units[i-1].bare+u.bare, t.units[i-1].text+u.text)
		} else if !pairEndsAt(t.units, i+1) {
			add(u.bare, u.text)
		}
	}
	if t.tag.text != "" {
		add(tagToken(t.tag.bare), tagToken(t.tag.text))
	}
	if len(t.authors) > 0 {
		var either union
		for _, author := range t.authors {
			either = append(either, lookup{author: author})
		}
		all = append(all, either)
	}
	return all
}

func rarestFirst(a, b union) int {
	commonest := func(u union) int {
		return slices.MinFunc(u, func(a, b lookup) int { return a.rarity() - b.rarity() }).rarity()
	}
	return cmp.Or(commonest(b)-commonest(a), strings.Compare(a[0].token, b[0].token))
}

// everyday tokens are in a large share of tweets, whatever their length.
var everyday = strings.Fields("http https www com twitter the and for that this with have from will your about")

// rarity guesses how few tweets a list has, without statistics.
func (l lookup) rarity() int {
	switch {
	case l.author != "":
		return 3 * maxTokenBytes
	case len(l.token) > 1 && l.token[0] == '#':
		return maxTokenBytes + len(l.token)
	case slices.Contains(everyday, l.token):
		return 1
	}
	return len(l.token)
}

// usesIndex reports whether the query reads any list but an author's.
func (q *Query) usesIndex() bool {
	return slices.ContainsFunc(slices.Concat(q.plan...), func(l lookup) bool { return l.token != "" })
}

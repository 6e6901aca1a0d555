package rank

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const now, hour = 1 << 40, 3_600_000

var weights = Weights{Following: 0.1, Network: 0.2, Similar: 1, Popular: 0.001}

func user(name string) User {
	h := fnv.New64a()
	h.Write([]byte(name))
	return User{h.Sum64(), name}
}

// tweet returns one that was written, and engaged with by actors, some hours ago.
func tweet(id int64, hours int64, author string, actors ...string) *Tweet {
	t := &Tweet{ID: id, At: now - hours*hour, Author: user(author)}
	for _, name := range actors {
		t.Acts = append(t.Acts, Act{user(name), t.At})
	}
	return t
}

func ranked(g *Graph, reader string, w Weights, follows []string, hints ...Hint) string {
	key := user(reader).Key
	var keys []uint64
	for _, name := range follows {
		keys = append(keys, user(name).Key)
	}
	var words []string
	for _, c := range g.Rank(Reader{key, g.Similar(key), g.Followed(key, slices.Values(keys)), hints}, w) {
		words = append(words, fmt.Sprint(c.ID, ":", c.Reason))
	}
	return strings.Join(words, " ")
}

func TestRank(t *testing.T) {
	g := NewGraph([]*Tweet{
		tweet(1, 0, "a", "me", "twin"),
		tweet(2, 0, "b", "twin"),
		tweet(3, 0, "c", "x", "y", "z"),
		tweet(4, 30, "d", "p", "q", "r", "s"),
		tweet(5, 0, "friend"),
		tweet(6, 0, "e", "friend"),
		tweet(7, 0, "me"),
	}, now)
	hints := []Hint{{8, now, user("pal"), Following}, {8, now, user("pal"), Network}, {9, now, user("me"), Following}, {4, now, user("d"), Following}}
	for name, c := range map[string][2]string{
		"a new user":       {ranked(g, "new", weights, nil), "3:popular 1:popular 6:popular 2:popular 7:popular 5:popular 4:popular"},
		"peers":            {ranked(g, "me", weights, []string{"friend"}), "6:network 5:following 2:similar 3:popular 4:popular"},
		"only the similar": {ranked(g, "me", Weights{Similar: 1}, []string{"friend"}), "2:similar"},
		"hints":            {ranked(g, "me", Weights{Following: 1}, nil, hints...), "8:following 4:following"},
		"an empty graph":   {ranked(NewGraph(nil, now), "me", weights, nil, hints[0]), "8:following"},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: got %s, want %s", name, c[0], c[1])
		}
	}
}

func TestEarlierActsCountAsIfEvenlySpread(t *testing.T) {
	whole := tweet(1, 10, "a")
	for i := range int64(1000) {
		whole.Acts = append(whole.Acts, Act{At: now - i*hour/100})
	}
	cut := *whole
	cut.Acts, cut.Earlier = whole.Acts[:50], 950
	if got, want := cut.heat(now), whole.heat(now); math.Abs(got/want-1) > 0.01 {
		t.Errorf("the heat is %v, want %v", got, want)
	}
}

func TestOneAuthorOrPrivateTweetsDoNotCrowdOutTheRest(t *testing.T) {
	tweets := []*Tweet{tweet(1, 50, "quiet")}
	for i := range int64(2 * maxCandidates) {
		private := tweet(10_000+i, 0, fmt.Sprint("member", i))
		private.Private = true
		tweets = append(tweets, tweet(2+i, 0, "loud"), private)
	}
	list := NewGraph(tweets, now).Rank(Reader{}, weights)
	if !slices.ContainsFunc(list, func(c Candidate) bool { return c.ID == 1 }) || len(list) > maxCandidates {
		t.Errorf("the quiet author is not among %d candidates", len(list))
	}
}

func TestSpread(t *testing.T) {
	for given, want := range map[string]string{"aaabcdefghi": "abcdeafghia", "aaabbb": "ababab", "aaab": "abaa", "abc": "abc", "": ""} {
		var list []Candidate
		for _, author := range given {
			list = append(list, Candidate{Author: user(string(author))})
		}
		Spread(list)
		got := ""
		for _, c := range list {
			got += c.Author.Name
		}
		if got != want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
	}
}

func TestHeaviestEqualsSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		entries, n := make([]entry, rng.IntN(60)), rng.IntN(70)
		for i := range entries {
			entries[i] = entry{int32(i), float32(rng.IntN(10))}
		}
		if want, got := first(slices.SortedFunc(slices.Values(entries), heaviestFirst), n), heaviest(entries, n); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

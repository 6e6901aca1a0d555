package timeline

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"time"
)

const (
	wordsPerTweet = 13
	// Words are numbered from 1 to vocabulary, and word n has weight n^-wordSkew.
	vocabulary = 50_000
	wordSkew   = 1.1
	// One tweet in taggedOneIn has a hashtag for its last word.
	taggedOneIn = 4
)

// user returns the id of the user with a number. Numbers start at 0.
func user(number int) string { return "user" + strconv.Itoa(number) }

// newTexts returns a function that gives a random tweet's text at each call.
// The texts need no escaping in JSON.
func newTexts(rng *rand.Rand) func() string {
	words := rand.NewZipf(rng, wordSkew, 1, vocabulary-1)
	return func() string {
		text := make([]byte, 0, 128)
		for i := 1; i <= wordsPerTweet; i++ {
			prefix := " word"
			if i == wordsPerTweet && rng.IntN(taggedOneIn) == 0 {
				prefix = " #tag"
			}
			text = strconv.AppendUint(append(text, prefix...), words.Uint64()+1, 10)
		}
		return string(text[1:])
	}
}

// oldTweet is a tweet that is imported as history.
type oldTweet struct {
	author int
	text   string
	at     time.Time
}

// newHistory returns n tweets by random authors, in order of time, spread over
// a day of last month.
func newHistory(rng *rand.Rand, n int) []oldTweet {
	start, step, text := time.Now().AddDate(0, -1, 0), 24*time.Hour/time.Duration(n), newTexts(rng)
	history := make([]oldTweet, n)
	for i := range history {
		history[i] = oldTweet{author: rng.IntN(*users), text: text(), at: start.Add(step * time.Duration(i))}
	}
	return history
}

// graph lists, for each reader's number, the numbers of the accounts followed.
type graph [][]int32

// sees reports whether an author's tweets belong on a reader's home timeline.
func (g graph) sees(reader, author int) bool {
	return author == reader || slices.Contains(g[reader], int32(author))
}

// grow adds readers until there are total. Each follows as many different
// accounts as each says, drawn by pick.
func (g graph) grow(total, each int, pick func() int) graph {
	for reader := len(g); reader < total; reader++ {
		followed, taken := make([]int32, 0, each), map[int]bool{reader: true}
		for len(followed) < each {
			if author := pick(); !taken[author] {
				followed, taken[author] = append(followed, int32(author)), true
			}
		}
		g = append(g, followed)
	}
	return g
}

// byPopularity picks authors by a Zipf law, so that low numbers get very many followers.
func byPopularity(rng *rand.Rand) func() int {
	popularity := rand.NewZipf(rng, 1.05, 10, uint64(*users-1))
	return func() int { return int(popularity.Uint64()) }
}

// evenly picks every author equally often.
func evenly(rng *rand.Rand) func() int { return func() int { return rng.IntN(*users) } }

// regularGraph returns a graph in which every user follows exactly followsEach
// accounts, and has exactly as many followers.
func regularGraph(rng *rand.Rand) graph {
	offsets, g := rng.Perm(*users - 1)[:followsEach], make(graph, *users)
	for reader := range g {
		for _, offset := range offsets {
			g[reader] = append(g[reader], int32((reader+1+offset)%*users))
		}
	}
	return g
}

// cachedEntries counts the ids that the cached timelines of all readers hold.
// Every reader must be one of the authors.
func cachedEntries(g graph, history []oldTweet) (entries int) {
	written := make([]int, *users)
	for _, t := range history {
		written[t.author]++
	}
	for reader, followed := range g {
		length := written[reader]
		for _, author := range followed {
			length += written[author]
		}
		entries += min(length, cachedLength)
	}
	return entries
}

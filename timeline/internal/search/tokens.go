package search

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/hashtag"
)

// maxTokenBytes is where a token is cut. Query.Match tells longer words apart.
const maxTokenBytes = 64

// eachToken yields the tokens to index for a tweet's text, some more than once.
// Each is valid UTF-8 without spaces or control characters.
func eachToken(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		units := split(text)
		for i, u := range units {
			if !yield(clip(u.text)) || (pairEndsAt(units, i) && !yield(clip(units[i-1].text+u.text))) {
				return
			}
		}
		for _, tag := range hashtag.Extract(text) {
			if !yield(tagToken(tag.Key)) {
				return
			}
		}
	}
}

// appendLookups appends tokens that any text matching these units has. A pair
// of characters is rarer than either, so it stands for both.
func appendLookups(tokens []string, units []unit) []string {
	for i, u := range units {
		if pairEndsAt(units, i) {
			tokens = append(tokens, clip(units[i-1].text+u.text))
		} else if !pairEndsAt(units, i+1) {
			tokens = append(tokens, clip(u.text))
		}
	}
	return tokens
}

func pairEndsAt(units []unit, i int) bool {
	return 0 < i && i < len(units) && !units[i].spaced && units[i].class == character && units[i-1].class == character
}

func tagToken(key string) string {
	// A few letters, such as ﷺ, fold to several words.
	return clip("#" + strings.ReplaceAll(key, " ", "_"))
}

func clip(token string) string {
	if len(token) <= maxTokenBytes {
		return token
	}
	end := maxTokenBytes
	for !utf8.RuneStart(token[end]) {
		end--
	}
	return token[:end]
}

// everyday tokens are in a large share of tweets, whatever their length.
var everyday = strings.Fields("http https www com twitter the and for that this with have from will your about")

// rarity guesses how few tweets have a token, without statistics.
func rarity(token string) int {
	switch {
	case len(token) > 1 && token[0] == '#':
		return maxTokenBytes + len(token)
	case slices.Contains(everyday, token):
		return 1
	}
	return len(token)
}

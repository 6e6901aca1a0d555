package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"

	"github.com/trendline/trendline/internal/hashtag"
)

const (
	// wordsRead is how many of a text's first words are read, which bounds the phrases of one tweet.
	wordsRead = 128
	// maxWordBytes is the length past which a run of letters is taken for a code, and passed over.
	maxWordBytes = 64
	// firstUnspaced is where Thai starts. No earlier script of Unicode is written without spaces.
	firstUnspaced = 0xE00
)

// Word is a word, or one character of a script without spaces.
type Word struct {
	// Span is its place in the text.
	hashtag.Span
	// Opens says that the word starts the text or follows a break, such as punctuation. No phrase holds
	// both this word and the one before it.
	Opens bool

	key       hashtag.Span // in Text.folded
	character bool
}

// Parse finds the words of a text.
func Parse(text string) *Text {
	t := &Text{Words: make([]Word, 0, min(len(text)/4+1, wordsRead))}
	var folded strings.Builder
	folded.Grow(min(len(text), 8*wordsRead))
	skipped, opens := linksAndTags(text), true
	for tokens := words.FromString(text); tokens.Next() && len(t.Words) < wordsRead; {
		at := hashtag.Span{Start: tokens.Start(), End: tokens.End()}
		for len(skipped) > 0 && skipped[0].End <= at.Start {
			skipped = skipped[1:]
		}
		token := tokens.Value()
		switch {
		case len(skipped) > 0 && skipped[0].Start < at.End, isHandle(text[:at.Start]), len(token) > maxWordBytes:
			opens = true
		case !isWord(token):
			if !opens && !joins(text, at) {
				opens = token != "." || !t.endsInAbbreviation(text, at.Start)
			}
		default:
			w := Word{Span: at, Opens: opens, character: isCharacter(token)}
			if n := len(t.Words); n > 0 && (opens || (!w.character && !t.Words[n-1].character)) {
				folded.WriteByte(' ')
			}
			w.key.Start = folded.Len()
			folded.WriteString(fold(token))
			w.key.End = folded.Len()
			t.Words, opens = append(t.Words, w), false
		}
	}
	t.folded = folded.String()
	return t
}

// linksAndTags returns the places of a text's links and hashtags, in order. They have categories of their own.
func linksAndTags(text string) (spans []hashtag.Span) {
	for at := range hashtag.URLs(text) {
		spans = append(spans, at)
	}
	for at := range hashtag.Tags(text) {
		spans = append(spans, at)
	}
	slices.SortFunc(spans, func(a, b hashtag.Span) int { return a.Start - b.Start })
	return spans
}

func isHandle(before string) bool {
	return strings.HasSuffix(before, "@") || strings.HasSuffix(before, "＠")
}

func isWord(token string) bool {
	r, _ := utf8.DecodeRuneInString(token)
	return unicode.IsLetter(r) || unicode.IsNumber(r)
}

// isCharacter reports whether a word is one letter, with its marks, of a script without spaces.
func isCharacter(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return r >= firstUnspaced && !unicode.In(r, unicode.Hangul, unicode.Latin, unicode.Greek, unicode.Number) &&
		!strings.ContainsFunc(word[size:], unicode.IsLetter)
}

// joins reports whether a phrase goes on across a token that is no word. It does across a space,
// and across the sign in "COVID-19" or "AT&T".
func joins(text string, at hashtag.Span) bool {
	r, _ := utf8.DecodeRuneInString(text[at.Start:])
	if strings.ContainsRune("-\u2010\u2011&・", r) {
		return isWord(text[at.End:]) && !strings.HasSuffix(text[:at.Start], " ")
	}
	return r == '\t' || unicode.In(r, unicode.Zs, unicode.Cf)
}

// endsInAbbreviation reports whether the last word ends at a place and looks like "Dr" or "St": a capital and at most two more letters.
func (t *Text) endsInAbbreviation(text string, end int) bool {
	last := t.Words[len(t.Words)-1]
	first, size := utf8.DecodeRuneInString(text[last.Start:])
	rest := text[last.Start+size : last.End]
	return last.End == end && unicode.IsUpper(first) && utf8.RuneCountInString(rest) <= 2 && !strings.ContainsFunc(rest, unicode.IsUpper)
}

// saraAm rejoins the Thai and Lao vowel AM, which Unicode normalisation splits in two. Otherwise a
// folded phrase would be cut into different words than the phrase as it was written.
var saraAm = strings.NewReplacer("\u0E4D\u0E32", "\u0E33", "\u0ECD\u0EB2", "\u0EB3")

func fold(word string) string {
	folded := hashtag.Fold(strings.Map(plain, word))
	if first, _ := utf8.DecodeRuneInString(folded); first >= firstUnspaced {
		return saraAm.Replace(folded)
	}
	return folded
}

// plain drops what readers cannot see, and gives the apostrophe one form.
func plain(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
	case r == '‘' || r == '’':
		return '\''
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	}
	return r
}

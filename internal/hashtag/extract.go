package hashtag

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tag is a hashtag, without its #.
type Tag struct {
	Key      string // folded: the tag's identity
	Spelling string // as written, without stray joiners
}

const (
	wideHash   = "＃"
	textStyle  = '\uFE0E'
	emojiStyle = '\uFE0F'
	keycap     = '\u20E3'

	// wordSigns are neither letters nor digits, yet some script writes them
	// inside words: joiners, Hebrew and Tibetan signs, Japanese dashes and dots.
	wordSigns = "\u00B7\u05BE\u05F3\u05F4\u0F0B\u0F0C\u200C\u200D\u3003\u301C\u309B\u309C\u30A0\u30FB\uA67E\uFF5E"
)

// Extract returns each different hashtag of text once, in order.
func Extract(text string) []Tag { return current.extract(text) }

// Tags yields every hashtag of text in order, with its place, which includes the #.
func Tags(text string) iter.Seq2[Span, Tag] {
	return func(yield func(Span, Tag) bool) { current.eachTag(text, yield) }
}

func (by rules) extract(text string) (tags []Tag) {
	seen := map[string]bool{}
	by.eachTag(text, func(_ Span, tag Tag) bool {
		if !seen[tag.Key] {
			seen[tag.Key], tags = true, append(tags, tag)
		}
		return true
	})
	return tags
}

func (by rules) eachTag(text string, yield func(Span, Tag) bool) {
	if !strings.Contains(text, "#") && !strings.Contains(text, wideHash) {
		return
	}
	var link Span
	for i := 0; i < len(text); i++ {
		sign := hashSize(text[i:])
		if sign == 0 || !mayPrecedeTag(text[:i]) {
			continue
		}
		// Most tags follow a space, and those need no search for URLs.
		if i > 0 && text[i-1] > ' ' {
			for link.End <= i {
				link = by.nextURL(text, link.End)
			}
			if link.Start <= i {
				continue
			}
		}
		written := tagAt(text[i+sign:])
		spelling := written
		if by != firstRelease && !isASCII(written) {
			written = strings.TrimRightFunc(written, isInvisible)
			spelling = withoutStrays(written)
		}
		if strings.ContainsFunc(spelling, isLetter) && !yield(Span{i, i + sign + len(written)}, Tag{Fold(spelling), spelling}) {
			return
		}
	}
}

// withoutStrays drops the invisible characters of a tag, which would make two tags of what looks like
// one. It keeps those that follow a letter of shapedScripts, where they change the letter's shape.
func withoutStrays(tag string) string {
	var last rune
	return strings.Map(func(r rune) rune {
		if !isInvisible(r) {
			last = r
		} else if !unicode.In(last, shapedScripts...) {
			return -1
		}
		return r
	}, tag)
}

var shapedScripts = []*unicode.RangeTable{
	unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian, unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi, unicode.Gujarati,
	unicode.Oriya, unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam, unicode.Sinhala, unicode.Myanmar, unicode.Khmer,
	{R16: []unicode.Range16{{Lo: 0x640, Hi: 0x670, Stride: 1}}}, // Arabic's vowel marks, which Unicode gives to no one script
}

func isInvisible(r rune) bool {
	return r >= 0x34F && unicode.In(r, unicode.Join_Control, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// hashSize returns the size of the hash sign that starts s, or 0.
func hashSize(s string) int {
	switch {
	case strings.HasPrefix(s, "#"):
		return 1
	case strings.HasPrefix(s, wideHash):
		return len(wideHash)
	}
	return 0
}

// mayPrecedeTag refuses the middle of a word, and an HTML entity such as &#x27;.
func mayPrecedeTag(before string) bool {
	r, _ := utf8.DecodeLastRuneInString(before)
	return r == textStyle || r == emojiStyle || r != '&' && !isLetter(r) && !isFiller(r)
}

// tagAt returns what may be a tag at the start of s, which follows a hash sign.
func tagAt(s string) string {
	end := len(s)
	for i, r := range s {
		if i == 0 && (r == emojiStyle || r == keycap) {
			return ""
		}
		if !isLetter(r) && !isFiller(r) {
			end = i
			break
		}
	}
	if hashSize(s[end:]) > 0 || strings.HasPrefix(s[end:], "://") {
		return ""
	}
	return s[:end]
}

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

// isFiller reports whether r is a character, such as a digit, that a tag may hold but that cannot make
// a tag without a letter.
func isFiller(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || '0' <= r && r <= '9'
	}
	return unicode.IsDigit(r) || strings.ContainsRune(wordSigns, r)
}

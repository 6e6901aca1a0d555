package hashtag

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tag is a hashtag, without its #.
type Tag struct {
	Key      string // folded: the tag's identity
	Spelling string // as first written in the text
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
func Extract(text string) []Tag {
	if !strings.Contains(text, "#") && !strings.Contains(text, wideHash) {
		return nil
	}
	var (
		tags []Tag
		seen = map[string]bool{}
		link span
	)
	for i := 0; i < len(text); i++ {
		sign := hashSize(text[i:])
		if sign == 0 || !mayPrecedeTag(text[:i]) {
			continue
		}
		// Most tags follow a space, and those need no search for URLs.
		if i > 0 && text[i-1] > ' ' {
			for link.end <= i {
				link = nextURL(text, link.end)
			}
			if link.start <= i {
				continue
			}
		}
		spelling := tagAt(text[i+sign:])
		if spelling == "" {
			continue
		}
		if key := Fold(spelling); !seen[key] {
			seen[key] = true
			tags = append(tags, Tag{Key: key, Spelling: spelling})
		}
	}
	return tags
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

// tagAt returns the tag that s, which follows a hash sign, starts with, or "".
func tagAt(s string) string {
	end, lettered := len(s), false
	for i, r := range s {
		if i == 0 && (r == emojiStyle || r == keycap) {
			return ""
		}
		if isLetter(r) {
			lettered = true
		} else if !isFiller(r) {
			end = i
			break
		}
	}
	if !lettered || hashSize(s[end:]) > 0 || strings.HasPrefix(s[end:], "://") {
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

// isFiller reports whether r may be in a tag, though it makes none without a letter.
func isFiller(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || '0' <= r && r <= '9'
	}
	return unicode.IsDigit(r) || strings.ContainsRune(wordSigns, r)
}

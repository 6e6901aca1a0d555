package hashtag

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"
)

const maxHostBytes = 253

// Span is the bytes [Start, End) of a text.
type Span struct{ Start, End int }

// URLs yields the place of every URL of text in order, and the URL. One that is
// written without a scheme gets https.
func URLs(text string) iter.Seq2[Span, string] {
	return func(yield func(Span, string) bool) {
		if !strings.ContainsAny(text, ".:") {
			return
		}
		for at := current.nextURL(text, 0); at.Start < len(text); at = current.nextURL(text, at.End) {
			url := text[at.Start:at.End]
			if scheme, _, found := strings.Cut(url, "://"); !found || schemeSize(scheme) != len(scheme) {
				url = "https://" + url
			}
			if !yield(at, url) {
				return
			}
		}
	}
}

// nextURL returns the first URL at or after from, or the empty span at the end of text.
func (by rules) nextURL(text string, from int) Span {
	for i := from; i < len(text); {
		word := runOf(text[i:], isHostRune)
		if word == 0 {
			_, size := utf8.DecodeRuneInString(text[i:])
			i += size
			continue
		}
		end := i + word
		// The scheme may end a word, as in "more...https://example.com".
		if scheme := schemeSize(text[i:end]); scheme > 0 && strings.HasPrefix(text[end:], "://") {
			start, rest := end-scheme, text[end+len("://"):]
			if host := hostAfterScheme(rest); host > 0 && mayPrecedeURL(text[:start]) {
				return Span{start, end + len("://") + host + by.tailSize(rest[:host], rest[host:])}
			}
		} else if host := knownHost(text[i:end]); host > 0 && mayPrecedeURL(text[:i]) &&
			!strings.HasSuffix(text[:i], "/") && !strings.HasPrefix(text[end:], "@") && !strings.HasPrefix(text[end:], "+") {
			return Span{i, i + host + by.tailSize(text[i:i+host], text[i+host:])}
		}
		i = end
	}
	return Span{len(text), len(text)}
}

func schemeSize(word string) int {
	for _, scheme := range [...]string{"https", "http"} {
		if n := len(word) - len(scheme); n >= 0 && strings.EqualFold(word[n:], scheme) {
			return len(scheme)
		}
	}
	return 0
}

// mayPrecedeURL refuses the rest of a word, an e-mail address, a mention, a hashtag or a cashtag.
func mayPrecedeURL(before string) bool {
	r, _ := utf8.DecodeLastRuneInString(before)
	return !isASCIIAlnum(r) && !strings.ContainsRune("@＠$#＃", r)
}

// hostAfterScheme returns the size of the host that starts s, which follows a scheme. There any name is
// a host, so that intranet names and IP addresses count. But a name with a public suffix is tried
// first, because Chinese and Japanese text goes on after a URL without a space.
func hostAfterScheme(s string) int {
	if n := knownHost(s[:runOf(s, isHostRune)]); n > 0 {
		return n
	}
	n := runOf(s, func(r rune) bool { return isHostRune(r) || isLetter(r) })
	return len(strings.TrimRight(s[:n], ".-_"))
}

// knownHost returns the size of the longest domain name that starts word and
// ends in a public suffix, or 0.
func knownHost(word string) int {
	if before, _, found := strings.Cut(word, ".."); found {
		word = before
	}
	if len(word) > maxHostBytes || strings.IndexAny(word, ".-_") == 0 {
		return 0
	}
	for dot := strings.LastIndexByte(word, '.'); dot > 0; dot = strings.LastIndexByte(word, '.') {
		if len(word)-dot > 2 {
			// Private suffixes, such as github.io, are not ICANN's but have a dot.
			if suffix, icann := publicsuffix.PublicSuffix(strings.ToLower(word)); icann || strings.Contains(suffix, ".") {
				return len(word)
			}
		}
		word = word[:dot]
	}
	return 0
}

// tailSize returns the size of the port, path, query and fragment that start s.
// Closing punctuation belongs to the sentence, and so does an unopened bracket.
func (by rules) tailSize(host, s string) int {
	end := 0
	if digits, found := strings.CutPrefix(s, ":"); found {
		if n := runOf(digits, unicode.IsDigit); n > 0 {
			end = 1 + n
		}
	}
	if end == len(s) || !strings.Contains("/?#", s[end:end+1]) {
		return end
	}
	// Twitter's own short links have only letters and digits in their path.
	if host == "t.co" && s[end] == '/' {
		end += 1 + runOf(s[end+1:], isASCIIAlnum)
		if !strings.HasPrefix(s[end:], "?") {
			return end
		}
	}
	start, depth := end, 0
	for i, r := range s[start:] {
		switch {
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
			fallthrough
		case by.mayEndPath(r):
			end = start + i + utf8.RuneLen(r)
		case by != firstRelease && (isInvisible(r) || strings.ContainsRune(wordSigns, r)):
		case !strings.ContainsRune("?!*';:,.$%[]~@|–", r):
			return end
		}
	}
	return end
}

func (by rules) mayEndPath(r rune) bool {
	if isLatin(r) || unicode.Is(unicode.Cyrillic, r) || strings.ContainsRune("/#=_+-&", r) {
		return true
	}
	return by != firstRelease && (isLetter(r) || unicode.IsDigit(r) || r == '〇') && !isInvisible(r)
}

// runOf returns the size of the longest start of s whose runes all pass test.
func runOf(s string, test func(rune) bool) int {
	for i, r := range s {
		if !test(r) {
			return i
		}
	}
	return len(s)
}

func isHostRune(r rune) bool { return isLatin(r) || r == '.' || r == '-' || r == '_' }

// isLatin reports whether r is an ASCII digit, a Latin letter or an accent for one.
func isLatin(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIIAlnum(r)
	}
	return r < 0x2000 && unicode.Is(unicode.Latin, r) || 0x300 <= r && r <= 0x36F
}

func isASCIIAlnum(r rune) bool {
	return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
}

package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// variants gives one form to the letters and signs that writers of a language use for each other.
var variants = map[rune]string{
	'ı': "i", '\u0326': "\u0327", // Romanian is typed with a comma or a cedilla below.
	'ٱ': "ا", 'ى': "ي", 'ی': "ي", 'ک': "ك", 'ة': "ه", 'ە': "ه", 'ہ': "ه", 'ـ': "",
	'װ': "וו", 'ױ': "וי", 'ײ': "יי", '׳': "'", '״': `"`, '־': "-",
}

// unaccented has the letters with an accent that Unicode does not take apart, and those of Cyrillic.
// Its other marked letters, such as й, are letters in their own right.
var unaccented = map[rune]string{'ø': "o", 'ł': "l", 'đ': "d", 'ħ': "h", 'ŧ': "t", 'æ': "ae", 'œ': "oe", 'ё': "е", 'ѐ': "е", 'ѝ': "и"}

// bare returns folded text without accents, optional marks or variants. The index holds this form.
func bare(s string) string {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return simplify(s, false)
		}
	}
	return s
}

// accented simplifies text as bare does, but keeps the accents. This form is only compared, and never stored.
func accented(s string) string { return simplify(s, true) }

func simplify(s string, keepAccents bool) string {
	first := strings.IndexFunc(s, maySimplify)
	if first < 0 {
		return s
	}
	out := append(make([]byte, 0, len(s)+8), s[:first]...)
	base, _ := utf8.DecodeLastRuneInString(s[:first])
	add := func(r rune) {
		if r < utf8.RuneSelf {
			base, out = r, append(out, byte(r))
			return
		}
		if !isAccent(r) {
			base = r
		}
		switch {
		case isOptional(r), r == '\u0308' && unicode.Is(unicode.Greek, base): // Greek capitals gain this mark as they lose their accent.
		case !keepAccents && isAccent(r) && unicode.IsLetter(base):
		case !keepAccents && unaccented[r] != "":
			out = append(out, unaccented[r]...)
		case '٠' <= r && r <= '٩', '۰' <= r && r <= '۹':
			out = append(out, '0'+byte(r&0xF))
		default:
			if usual, found := variants[r]; found {
				out = append(out, usual...)
			} else {
				out = utf8.AppendRune(out, r)
			}
		}
	}
	for i, r := range s[first:] {
		var parts []byte
		if maySimplify(r) && (r < 0x400 || r >= 0x530) { // Cyrillic stays whole.
			parts = norm.NFD.PropertiesString(s[first+i:]).Decomposition()
		}
		if parts == nil {
			add(r)
		}
		for _, part := range string(parts) {
			add(part)
		}
	}
	if len(out) == 0 {
		return s
	}
	return string(out)
}

// maySimplify passes over ASCII, Cyrillic's basic letters, and the scripts whose marks are
// all part of the spelling, such as Devanagari, Thai and kana.
func maySimplify(r rune) bool {
	return 0xC0 <= r && r < 0x900 && (r < 'а' || r > 'я') || 0x1E00 <= r && r < 0x2000
}

func isAccent(r rune) bool { return 0x300 <= r && r <= 0x36F }

// isOptional reports whether r is a mark that Hebrew, Arabic or Syriac is mostly written without.
func isOptional(r rune) bool {
	return (0x591 <= r && r <= 0x74A || 0x898 <= r && r <= 0x8FF) && unicode.Is(unicode.Mn, r)
}

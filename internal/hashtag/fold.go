package hashtag

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// caseFolder holds no state, so goroutines share it.
var caseFolder = cases.Fold()

// Fold returns one form for every width and letter case of s: NFKC, full case
// folding, then NFKC again. Accents, marks and joiners stay. It does not
// allocate for lower-case ASCII.
func Fold(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	// İ would fold to i and a combining dot, which nobody types.
	s = strings.ReplaceAll(norm.NFKC.String(s), "İ", "i")
	return norm.NFKC.String(strings.Map(upperCherokee, caseFolder.String(s)))
}

// upperCherokee mends caseFolder, which swaps the two cases of this one script
// where Unicode folds both to the capitals.
func upperCherokee(r rune) rune {
	if r >= 0x13F8 && unicode.Is(unicode.Cherokee, r) {
		return unicode.ToUpper(r)
	}
	return r
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

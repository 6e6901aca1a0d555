package wire

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/platform/fault"
)

// CheckText refuses JSON with bytes that are not UTF-8, or with an escape for
// half of a surrogate pair. encoding/json would quietly turn both into U+FFFD.
func CheckText(data []byte) error {
	if !utf8.Valid(data) {
		return fault.Invalid.New("is not valid UTF-8")
	}
	for {
		i := bytes.IndexByte(data, '\\')
		if i < 0 || i+1 == len(data) {
			return nil
		}
		size := 2
		if _, isEscape := codeUnit(data[i:]); isEscape {
			var err error
			if _, size, err = UnicodeEscape(data[i:]); err != nil {
				return err
			}
		}
		data = data[i+size:]
	}
}

// UnicodeEscape reads the \uXXXX, or the surrogate pair of them, that starts data.
func UnicodeEscape(data []byte) (r rune, size int, err error) {
	const escapeSize = len(`\uXXXX`)
	r, ok := codeUnit(data)
	if !ok {
		return 0, 0, fault.Invalid.New(`has a \u without four hexadecimal digits`)
	}
	if !utf16.IsSurrogate(r) {
		return r, escapeSize, nil
	}
	low, _ := codeUnit(data[escapeSize:])
	if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
		return 0, 0, fault.Invalid.New("has %s, which is half of a surrogate pair", data[:escapeSize])
	}
	return r, 2 * escapeSize, nil
}

func codeUnit(data []byte) (rune, bool) {
	if len(data) < 6 || data[0] != '\\' || data[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(data[2:6]), 16, 16)
	return rune(n), err == nil
}

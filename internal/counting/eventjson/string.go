package eventjson

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
)

// The character after a backslash, and what it stands for.
const (
	escapes   = `"\/bfnrt`
	unescapes = "\"\\/\b\f\n\r\t"
)

// restOfString reads a string whose opening quote has been passed.
func (s *scanner) restOfString() (string, error) {
	start := s.pos
	s.pos += plainRun(s.data[start:])
	if s.accept('"') {
		return view(s.data[start : s.pos-1]), nil
	}
	// Bytes from start on have yet to be copied, which only an escape makes necessary.
	for first := len(s.unescaped); ; s.pos += plainRun(s.data[s.pos:]) {
		switch c := s.peek(); {
		case c == '"':
			text := s.data[start:s.pos]
			s.pos++
			if len(s.unescaped) > first {
				s.unescaped = append(s.unescaped, text...)
				text = s.unescaped[first:]
			}
			return view(text), nil
		case c == '\\':
			s.unescaped = append(s.unescaped, s.data[start:s.pos]...)
			if err := s.escape(); err != nil {
				return "", err
			}
			start = s.pos
		case c < ' ':
			return "", s.expected("a closing quote")
		default:
			_, size := utf8.DecodeRune(s.data[s.pos:])
			if size == 1 {
				return "", fault.Invalid.New("is not valid UTF-8")
			}
			s.pos += size
		}
	}
}

func (s *scanner) escape() error {
	rest := s.data[s.pos:]
	s.pos++
	if i := strings.IndexByte(escapes, s.peek()); i >= 0 {
		s.unescaped = append(s.unescaped, unescapes[i])
		s.pos++
		return nil
	}
	if s.peek() != 'u' {
		return s.expected("an escape after the backslash")
	}
	r, size, err := wire.UnicodeEscape(rest)
	s.unescaped = utf8.AppendRune(s.unescaped, r)
	s.pos += size - 1
	return err
}

// plainRun returns how many bytes at the start of b stand for themselves in a
// string: ASCII other than a control character, a quote or a backslash.
func plainRun(b []byte) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(b); i += 8 {
		// Eight bytes at a time. Each term sets the top bit of one kind of byte,
		// and a borrow can only disturb the bytes after the first of them.
		w := binary.LittleEndian.Uint64(b[i:])
		if found := (w | (w - ones*' ') | ((w ^ ones*'"') - ones) | ((w ^ ones*'\\') - ones)) & tops; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(b) && ' ' <= b[i] && b[i] < utf8.RuneSelf && b[i] != '"' && b[i] != '\\' {
		i++
	}
	return i
}

package eventjson

import (
	"unicode/utf8"
	"unsafe"

	"github.com/trendline/trendline/internal/platform/fault"
)

// maxDepth limits the nesting of an event, which is itself the first level.
const maxDepth = 64

type kind uint8

const (
	null kind = iota // or absent
	quoted
	number
	other
)

// value is a JSON value: a string's content, or anything else as it was written.
type value struct {
	kind kind
	text string
}

// scanner reads the grammar of JSON, RFC 8259.
type scanner struct {
	data      []byte
	pos       int
	unescaped []byte // backs the strings that had escapes
}

// view returns b as a string without copying it.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (s *scanner) atEnd() bool { return s.pos >= len(s.data) }

// peek returns the next byte, or at the end 0, which JSON allows nowhere.
func (s *scanner) peek() byte {
	if s.pos < len(s.data) {
		return s.data[s.pos]
	}
	return 0
}

func (s *scanner) skipSpace() {
	for c := s.peek(); c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t'); c = s.peek() {
		s.pos++
	}
}

// take passes white space, and then c if that comes next.
func (s *scanner) take(c byte) bool {
	s.skipSpace()
	return s.accept(c)
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

// more reads the comma or the closing bracket after a member.
func (s *scanner) more(closing byte) (bool, error) {
	s.skipSpace()
	switch {
	case s.accept(','):
		return true, nil
	case s.accept(closing):
		return false, nil
	}
	return false, s.expected("a comma or " + string(closing))
}

// name reads a member's name and its colon.
func (s *scanner) name() (string, error) {
	if !s.take('"') {
		return "", s.expected("a field name in double quotes")
	}
	name, err := s.restOfString()
	if err != nil {
		return "", fault.At(err, "a field name")
	}
	if !s.take(':') {
		return "", s.expected("a colon")
	}
	return name, nil
}

// value reads any value that stands inside depth brackets.
func (s *scanner) value(depth int) (v value, err error) {
	s.skipSpace()
	start := s.pos
	switch s.peek() {
	case '"':
		s.pos++
		text, err := s.restOfString()
		return value{quoted, text}, err
	case '{':
		v.kind, err = other, s.members('}', depth+1)
	case '[':
		v.kind, err = other, s.members(']', depth+1)
	case 't':
		v.kind, err = other, s.literal("true")
	case 'f':
		v.kind, err = other, s.literal("false")
	case 'n':
		v.kind, err = null, s.literal("null")
	default:
		v.kind, err = number, s.number()
	}
	v.text = view(s.data[start:s.pos])
	return v, err
}

// members checks and passes an object or an array.
func (s *scanner) members(closing byte, depth int) (err error) {
	if depth > maxDepth {
		return fault.Invalid.New("is nested more than %d deep", maxDepth)
	}
	s.pos++
	for more := !s.take(closing); more && err == nil; {
		if closing == '}' {
			_, err = s.name()
		}
		if err == nil {
			_, err = s.value(depth)
		}
		if err == nil {
			more, err = s.more(closing)
		}
	}
	return err
}

func (s *scanner) literal(word string) error {
	if end := s.pos + len(word); end <= len(s.data) && string(s.data[s.pos:end]) == word {
		s.pos = end
		return nil
	}
	return s.expected("a value")
}

func (s *scanner) number() error {
	s.accept('-')
	if !s.accept('0') && !s.digits() {
		return s.expected("a value")
	}
	if s.accept('.') && !s.digits() {
		return s.expected("a digit")
	}
	if s.accept('e') || s.accept('E') {
		if !s.accept('+') {
			s.accept('-')
		}
		if !s.digits() {
			return s.expected("a digit")
		}
	}
	return nil
}

func (s *scanner) digits() bool {
	start := s.pos
	for s.peek()-'0' <= 9 {
		s.pos++
	}
	return s.pos > start
}

func (s *scanner) expected(what string) error {
	if s.atEnd() {
		return fault.Invalid.New("expected %s, but the JSON ends", what)
	}
	_, size := utf8.DecodeRune(s.data[s.pos:])
	return fault.Invalid.New("expected %s, but found %q", what, s.data[s.pos:s.pos+size])
}

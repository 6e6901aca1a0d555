package rowfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

var (
	errCutShort  = errors.New("the JSON is cut short")
	errNotObject = errors.New("not a JSON object")
)

// framer cuts JSON text into values without parsing them, so that one broken
// value does not take the others with it.
type framer struct {
	in      *bufio.Reader
	again   []byte // to be read before in
	line    int
	oneLine bool // values so far took a line each, so a line end ends a broken one
	buf     []byte
}

// frame is one object or array, valid until the next is read.
type frame struct {
	text []byte
	err  error
	// list is where the longest member that is an array of objects starts, or 0.
	list int
	// state of a frame that stopped at maxRow, for skipping the rest
	depth    int
	inString bool
}

func (f *framer) peek() (byte, error) {
	if len(f.again) > 0 {
		return f.again[0], nil
	}
	b, err := f.in.Peek(1)
	if err != nil {
		return 0, err
	}
	return b[0], nil
}

func (f *framer) next() (c byte, err error) {
	if len(f.again) > 0 {
		c, f.again = f.again[0], f.again[1:]
	} else {
		c, err = f.in.ReadByte()
	}
	if c == '\n' {
		f.line++
	}
	return c, err
}

// unread puts text back before the input.
func (f *framer) unread(text []byte) {
	f.again = append(bytes.Clone(text), f.again...)
	f.line -= bytes.Count(text, []byte{'\n'})
}

// skipLine consumes the rest of the line and returns its start.
func (f *framer) skipLine() (string, error) {
	for f.buf = f.buf[:0]; ; {
		c, err := f.next()
		if c == '\n' || errors.Is(err, io.EOF) {
			return string(f.buf), nil
		}
		if err != nil {
			return "", err
		}
		if len(f.buf) < 64 {
			f.buf = append(f.buf, c)
		}
	}
}

// read continues fr until its brackets balance, it proves broken, or maxRow
// more bytes are read. The zero frame starts a value. Its error is the input's.
func (f *framer) read(fr frame) (frame, error) {
	var last byte // outside strings, and not a space
	escaped, listStart, listSize := false, 0, 0
	fr.err, fr.text = nil, f.buf[:0]
	for fr.err == nil {
		c, err := f.next()
		if errors.Is(err, io.EOF) {
			fr.err = errCutShort
			break
		}
		if err != nil {
			return fr, err
		}
		fr.text = append(fr.text, c)
		switch {
		case c == '\n':
			if f.endsBrokenValue(fr, last) {
				fr.err = errCutShort
			}
		case escaped:
			escaped = false
		case fr.inString:
			escaped, fr.inString = c == '\\', c != '"'
		case c > ' ':
			switch c {
			case '"':
				fr.inString = true
			case '{', '[':
				if fr.depth++; fr.depth == 3 && c == '{' && last == '[' {
					listStart = bytes.LastIndexByte(fr.text, '[')
				}
			case '}', ']':
				fr.depth--
			}
			last = c
		}
		if listStart > 0 && fr.depth < 2 {
			listStart = 0
		} else if size := len(fr.text) - listStart; listStart > 0 && size > listSize {
			fr.list, listSize = listStart, size
		}
		if fr.depth == 0 {
			break
		}
		if len(fr.text) >= maxRow && !escaped && fr.err == nil {
			fr.err = errTooLong
		}
	}
	f.buf = fr.text
	return fr, nil
}

// endsBrokenValue reports, at a line end inside a value, whether the next line starts another.
func (f *framer) endsBrokenValue(fr frame, last byte) bool {
	if fr.inString && f.oneLine {
		return true
	}
	next, err := f.peek()
	return err == nil && next == '{' && (f.oneLine || fr.inString || (fr.depth == 1 && last != ':' && fr.text[0] == '{'))
}

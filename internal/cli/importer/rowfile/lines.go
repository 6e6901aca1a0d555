package rowfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

type line struct {
	number  int
	text    string // without its LF
	tooLong bool
	unended bool // the input stops without an LF
}

// lineReader reads numbered lines of bounded length, and can look ahead.
type lineReader struct {
	in     *bufio.Reader
	number int
	ahead  []line
}

func (r *lineReader) read() (line, error) {
	part, err := r.in.ReadSlice('\n')
	l := line{number: r.number + 1, text: string(part)}
	for errors.Is(err, bufio.ErrBufferFull) {
		if part, err = r.in.ReadSlice('\n'); len(l.text) <= maxRow {
			l.text += string(part)
		}
	}
	if err != nil && (l.text == "" || !errors.Is(err, io.EOF)) {
		return line{}, err
	}
	r.number++
	// Files joined with cat have byte-order marks in the middle.
	l.text = strings.TrimPrefix(strings.TrimSuffix(l.text, "\n"), "\ufeff")
	if l.unended = err != nil; l.unended {
		l.text = strings.TrimSuffix(l.text, "\x1a") // the end-of-file mark of DOS
	}
	l.tooLong = len(l.text) > maxRow
	return l, nil
}

// peek returns the line that is i lines ahead.
func (r *lineReader) peek(i int) (line, error) {
	for len(r.ahead) <= i {
		l, err := r.read()
		if err != nil {
			return line{}, err
		}
		r.ahead = append(r.ahead, l)
	}
	return r.ahead[i], nil
}

// drop consumes n lines that peek has returned.
func (r *lineReader) drop(n int) {
	if n == len(r.ahead) {
		r.ahead = r.ahead[:0]
	} else {
		r.ahead = r.ahead[n:]
	}
}

// withLineFeeds judges a file by its first line end: a lone CR, as old Macs
// write, is turned into LF throughout.
func withLineFeeds(in *bufio.Reader) (_ *bufio.Reader, crlf bool) {
	for n := 1; ; n++ {
		head, err := in.Peek(n)
		if err != nil || head[n-1] == '\n' {
			return in, false
		}
		if head[n-1] == '\r' {
			break
		}
	}
	head, _ := in.Peek(in.Buffered())
	if next, _ := peekPast(in, bytes.IndexByte(head, '\r'), "\r"); next == '\n' {
		return in, true
	}
	return buffered(readerFunc(func(p []byte) (int, error) {
		n, err := in.Read(p)
		for i, c := range p[:n] {
			if c == '\r' {
				p[i] = '\n'
			}
		}
		return n, err
	})), false
}

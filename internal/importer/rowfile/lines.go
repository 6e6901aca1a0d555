package rowfile

import (
	"bufio"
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
		if part, err = r.in.ReadSlice('\n'); len(l.text) <= MaxRow {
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
	l.tooLong = len(l.text) > MaxRow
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

// listReader makes a row of each line that is not blank.
type listReader struct {
	src     *lineReader
	columns []Column
}

func (r *listReader) Next(row *Row) error {
	for {
		l, err := r.src.read()
		if err != nil {
			return err
		}
		if text := strings.TrimSpace(l.text); text != "" {
			*row = Row{Place: Place{Line: l.number}, Columns: r.columns, Values: append(row.Values[:0], Value{Text: text, Exact: true})}
			if l.tooLong {
				row.Err = errTooLong
			}
			return nil
		}
	}
}

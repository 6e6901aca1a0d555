package rowfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/trendline/trendline/internal/platform/wire"
)

// jsonReader reads objects: one after another, in arrays, or in arrays inside
// wrappers such as {"data": […]}, which is how APIs page.
type jsonReader struct {
	framer
	schema  Schema
	inArray bool
	element int
	wrapped bool // the file's first object was a wrapper
	started bool
	columns []Column
	scratch []Column
}

func (r *jsonReader) Next(row *Row) error {
	for {
		c, err := r.peek()
		if errors.Is(err, io.EOF) && r.inArray {
			return fmt.Errorf("line %d: the JSON array is never closed, so the file is cut short or has a stray quote", r.line)
		}
		if err != nil {
			return err
		}
		*row = Row{Place: Place{Line: r.line}, Values: row.Values[:0]}
		found := false
		switch {
		case c <= ' ' || c == ',' || c == 0xEF || c == 0xBB || c == 0xBF: // the last three are a byte-order mark
			_, err = r.next()
		case c == '[' && !r.inArray:
			r.inArray, r.element = true, 0
			_, err = r.next()
		case c == ']' && r.inArray:
			err = r.closeArray()
		case c == '{' || c == '[':
			found, err = r.object(row)
		default:
			found, err = r.other(row)
		}
		if found && r.inArray {
			r.element++
			row.Element = r.element
		}
		if found || err != nil {
			return err
		}
	}
}

func (r *jsonReader) closeArray() error {
	r.inArray, r.oneLine = false, false
	if !r.wrapped {
		_, err := r.next()
		return err
	}
	fr, err := r.skipRest(frame{depth: 2})
	if err == nil && fr.err != nil {
		return fmt.Errorf("line %d: %w", r.line, fr.err)
	}
	return err
}

func (r *jsonReader) skipRest(fr frame) (_ frame, err error) {
	for {
		if fr, err = r.read(fr); err != nil || !errors.Is(fr.err, errTooLong) {
			return fr, err
		}
	}
}

func (r *jsonReader) object(row *Row) (found bool, err error) {
	fr, err := r.read(frame{})
	if err != nil {
		return false, err
	}
	if row.Err = fr.err; row.Err == nil {
		row.Err = r.parse(fr.text, row)
	}
	mayWrap := !r.inArray && (r.wrapped || !r.started)
	r.started = true
	if mayWrap && fr.list > 0 && !r.schema.Knows(memberName(fr.text[:fr.list])) && (row.Err != nil || r.schema.Fits(row.Columns) != nil) {
		r.wrapped = true
		r.unread(fr.text[fr.list:])
		return false, nil //nolint:nilerr // The wrapper was never a row, so its error is none.
	}
	if next := bytes.Index(fr.text, []byte("\n{")); row.Err != nil && next >= 0 && !r.inArray {
		r.unread(fr.text[next:]) // A broken line has swallowed others.
	} else if errors.Is(row.Err, errTooLong) {
		_, err = r.skipRest(fr)
	} else if row.Err == nil {
		r.oneLine = r.line == row.Line && !r.inArray
	}
	return true, err
}

// memberName returns the last string in the text before a member's value.
func memberName(before []byte) string {
	before = before[:max(0, bytes.LastIndexByte(before, '"'))]
	return string(before[bytes.LastIndexByte(before, '"')+1:])
}

// other handles what starts neither an object nor an array.
func (r *jsonReader) other(row *Row) (found bool, err error) {
	row.Err = errNotObject
	if c, _ := r.peek(); r.inArray && c != '/' {
		return true, r.skipElement()
	}
	text, err := r.skipLine()
	if strings.HasPrefix(text, wire.BrokenExport) {
		return false, fmt.Errorf("line %d: the export that wrote this file broke off here; export again", row.Line)
	}
	return !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "```"), err
}

func (r *jsonReader) skipElement() error {
	for inString := false; ; {
		c, err := r.peek()
		if errors.Is(err, io.EOF) || (!inString && (c == ',' || c == ']')) {
			return nil
		}
		if _, err = r.next(); err != nil {
			return err
		}
		if c == '\\' {
			_, _ = r.next() // peek reports the end of input
		}
		inString = inString != (c == '"')
	}
}

package rowfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trendline/trendline/internal/cli/importer/formats"
	"github.com/trendline/trendline/internal/platform/wire"
)

// maxValue is the size of the largest object that is read whole; a page of Twitter's v2 API can have several
// MiB. largeValue is the size from which frameValue reads ahead in large steps.
const maxValue, largeValue = 16 << 20, 1 << 18

// Circle is why the tweets that a Twitter archive lists for its Circle are left out.
const Circle = "Circle tweets"

var errNotObject = errors.New("not a JSON object")

// jsonReader reads objects: one after another, in arrays, or in arrays inside
// wrappers such as {"data": […]}, which is how APIs page.
type jsonReader struct {
	reader
	src     *source
	element int  // how many of an array's elements have been read, plus one; 0 outside an array
	wrapped bool // the file's first object was a wrapper
	started bool
	oneLine bool // the latest object took one line, so a line end ends a broken one
	scratch []Column
}

func (r *jsonReader) readAll() (err error) {
	for err == nil && r.src.has(1) {
		r.row.Line, r.row.Element = r.src.line, r.element
		switch c := r.src.text[0]; {
		case c <= ' ' || c == ',' || c == ';' || c == 0xEF || c == 0xBB || c == 0xBF: // the last three are a byte-order mark
			r.src.take(1)
		case c == '[' && r.element == 0:
			r.src.take(1)
			r.element, r.oneLine = 1, false
		case c == ']' && r.element > 0:
			r.src.take(1)
			if r.element, r.oneLine = 0, false; r.wrapped { // The rest of the wrapper is passed over as an object.
				r.src.text = append([]byte(`{"":0`), r.src.text...)
				r.src.take(len(r.frameValue()))
			}
		case c == '{' || (r.element > 0 && c != '/'):
			err = r.value()
		default:
			err = r.otherLine()
		}
	}
	if err = cmp.Or(r.src.failure(), err); err == nil && r.element > 0 {
		return fmt.Errorf("line %d: the JSON array is never closed, so the file is cut short or has a stray quote", r.src.line)
	}
	return err
}

// frameValue returns the JSON value at the start of the unread text, without consuming it. gjson finds the value's
// end by its brackets alone, so a malformed value does not spoil those after it. For a value that is never
// closed, the result is all the text that has been read.
func (r *jsonReader) frameValue() string {
	for size := len(r.src.text); ; size = len(r.src.text) {
		text := r.src.text
		if r.oneLine {
			text, _, _ = bytes.Cut(text, []byte("\n{"))
		}
		value := gjson.GetBytes(text, "..0").Raw
		// A pipe is not kept waiting for more than a row needs, and a very large value is not scanned often.
		if len(value) < size || size > maxValue || (!r.src.has(size+1+size&^(largeValue-1)) && len(r.src.text) == size) {
			return value
		}
	}
}

// value reads the value that the text starts with, or else steps into the list that it wraps.
func (r *jsonReader) value() error {
	text := r.frameValue()
	if err := r.src.failure(); err != nil {
		return err
	}
	if text == "" || text[0] != r.src.text[0] { // gjson has passed over what is no JSON at all.
		text = string(r.src.text[:1+max(0, bytes.IndexAny(r.src.text[1:], ",]"))])
	}
	rows, mayWrap := r.parse(text), r.element == 0 && (r.wrapped || !r.started)
	if r.started = true; mayWrap && rows == nil && (r.row.Err != nil || r.Fits(r.row.Columns) != nil) {
		if name, at := longestList(text); at > 0 && !r.Knows(name) {
			r.wrapped = true
			r.src.take(at)
			return nil
		}
	}
	switch next := strings.Index(text, "\n{"); {
	case r.element > 0 && len(text) > maxValue:
		return fmt.Errorf("%s: the element is over 16 MiB, or has a stray quote", r.row.Place)
	case r.element > 0:
		r.src.take(len(text))
		r.element++
	case r.row.Err != nil && (r.oneLine || !strings.Contains(text, "\n")):
		r.src.takeLine()
	case r.row.Err != nil && next > 0: // A broken object has swallowed others.
		r.src.take(next)
		r.oneLine = true
	default:
		r.src.take(len(text))
		r.oneLine = r.src.line == r.row.Line
	}
	return r.visit(rows)
}

// longestList returns the name and the offset of an object's longest member that is an array of objects.
func longestList(object string) (name string, at int) {
	longest := 0
	for key, member := range gjson.Parse(object).ForEach {
		if member.IsArray() && len(member.Raw) > longest && strings.HasPrefix(strings.TrimSpace(member.Raw[1:]), "{") {
			name, at, longest = key.Str, member.Index, len(member.Raw)
		}
	}
	return name, at
}

// visit passes on what an adapter made of a record, or else the record itself.
func (r *jsonReader) visit(adapted []formats.Row) (err error) {
	if r.row.Adapted = nil; adapted == nil {
		return r.Visit(&r.row)
	}
	for i := 0; i < len(adapted) && err == nil; i++ {
		if r.circle {
			adapted[i].LeftOut = Circle
		} else if r.protected && adapted[i].Kind == "tweets" {
			adapted[i].Fields["visibility"] = "followers"
		}
		if r.row.Adapted = &adapted[i]; r.Mapped {
			r.setColumns(adapted[i].Record)
		}
		err = r.Visit(&r.row)
	}
	return err
}

// otherLine handles a line that starts neither an object nor an array.
func (r *jsonReader) otherLine() error {
	line := r.src.lineAt(0)
	if name, _, assigned := strings.Cut(line, "="); assigned && strings.HasPrefix(name, "window.YTD.") { // Twitter's archive
		r.src.take(len(name) + 1)
		r.circle = strings.Contains(name, "circle")
		return nil
	}
	if r.src.takeLine(); strings.HasPrefix(line, wire.BrokenExport) {
		return fmt.Errorf("%s: the export that wrote this file broke off here; export again", r.row.Place)
	} else if ignorableLine.MatchString(line) {
		return nil
	}
	r.row.Err = errNotObject
	return r.visit(nil)
}

package rowfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// maxTitleLines is how far down a header is looked for.
const maxTitleLines = 100

var separatorLine = regexp.MustCompile(`(?i)^"?sep=([[:punct:]\t ])"?[\s,;]*$`)

// newTable reads up to the first row, and settles the delimiter and the columns.
func newTable(s *splitter, schema Schema, opts Options) (Reader, error) {
	t := &table{splitter: s}
	delimiters := []byte{',', '\t', ';', '|', ' '}
	if opts.Delimiter != 0 {
		delimiters = []byte{opts.Delimiter}
	}
	var widest []Column // of the lines passed over: the likeliest header
	for range maxTitleLines {
		l, err := s.src.peek(0)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if m := separatorLine.FindStringSubmatch(l.text); m != nil && opts.Delimiter == 0 {
			delimiters = []byte(m[1])
		} else if strings.Trim(l.text, " \t\r,;") != "" && (len(opts.Columns) == 0 || !strings.HasPrefix(l.text, "# ")) {
			if len(opts.Columns) > 0 {
				return t, t.nameColumns(opts.Columns, delimiters, schema)
			}
			rec, known := t.bestSplit(delimiters, schema)
			columns := columnsOf(rec.cells)
			// One known name may be a value in a row under a header that is not understood.
			if known > 1 || (known == 1 && len(columns) > len(widest) && schema.Fits(columns) == nil) {
				t.useHeader(rec)
				return t, schema.Fits(t.columns)
			}
			if len(columns) > len(widest) {
				widest = columns
			}
		}
		s.src.drop(1)
	}
	if widest == nil {
		if _, err := s.src.peek(0); errors.Is(err, io.EOF) {
			return t, nil
		}
	}
	return nil, fmt.Errorf("%w; if the file has no header, name its columns with --columns", cmp.Or(schema.Fits(widest), errors.New("no header was found")))
}

// bestSplit picks the delimiter that finds the most known names in the next line, and then the most cells.
func (t *table) bestSplit(delimiters []byte, schema Schema) (best record, bestKnown int) {
	chosen := delimiters[0]
	for _, t.delimiter = range delimiters {
		rec, err := t.split(nil)
		if err != nil || rec.err != nil {
			continue
		}
		known := 0
		for _, cell := range rec.cells {
			if schema.Knows(cell.Text) {
				known++
			}
		}
		// A title is words with spaces between, and some may be known ones.
		if t.delimiter == ' ' && len(delimiters) > 1 && (known < len(rec.cells) || bestKnown > 0) {
			continue
		}
		if known > bestKnown || (known == bestKnown && len(rec.cells) > len(best.cells)) {
			best, bestKnown, chosen = rec, known, t.delimiter
		}
	}
	t.delimiter = chosen
	return best, bestKnown
}

func (t *table) useHeader(header record) {
	t.columns, t.width = columnsOf(header.cells), len(header.cells)
	t.padded = len(header.cells) > 1 && (strings.HasPrefix(header.cells[1].Text, " ") ||
		strings.Contains(t.src.ahead[0].text, `"`+string(t.delimiter)+` "`))
	t.src.drop(header.lines)
}

func (t *table) nameColumns(names []string, delimiters []byte, schema Schema) error {
	for _, name := range names {
		t.columns = append(t.columns, Column{Name: strings.TrimSpace(name)})
	}
	t.width = len(names)
	for _, t.delimiter = range delimiters {
		rec, err := t.split(nil)
		if err != nil {
			return err
		}
		if len(rec.cells) >= t.width && blank(rec.cells[t.width:]) {
			return schema.Fits(t.columns)
		}
	}
	return fmt.Errorf("line %d does not have the %d values that --columns names; if it does, give --delimiter", t.src.ahead[0].number, t.width)
}

// columnsOf names columns after cells, without the nameless at the end.
func columnsOf(cells []Value) []Column {
	var columns []Column
	for i, cell := range cells {
		if blank(cells[i:]) {
			break
		}
		columns = append(columns, Column{Name: strings.TrimSpace(cell.Text)})
	}
	return columns
}

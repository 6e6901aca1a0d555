package rowfile

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// decoration is what surrounds a table that was copied: code fences, rules,
// a SQL client's row count, and the end-of-file mark of DOS.
var decoration = regexp.MustCompile("^(```\\w*|[-+|: ]*---[-+|: ]*|\\(\\d+ rows?( affected)?\\)|\\d+ rows? in set \\(.*\\)|\x1a)\\s*$")

// table reads delimited text.
type table struct {
	*splitter
	columns []Column
	usual   int // cells in the first row
}

func (t *table) Next(row *Row) error {
	for {
		rec, err := t.split(row.Values)
		if err != nil {
			return err
		}
		last := t.src.ahead[rec.lines-1]
		t.src.drop(rec.lines)
		if rec.err == nil && (blank(rec.cells) || t.isHeader(rec.cells) || t.isDecoration(rec, last.text)) {
			continue
		}
		*row = Row{Place: Place{Line: rec.line}, Columns: t.columns, Values: rec.cells, Err: rec.err}
		if row.Err == nil {
			row.Err = t.checkWidth(row.Values, last.unended)
		}
		// Some writers leave off the empty cells at the end.
		for len(row.Values) < len(t.columns) {
			row.Values = append(row.Values, Value{})
		}
		return nil
	}
}

// checkWidth refuses a row whose number of cells shows that it is not as it was meant.
func (t *table) checkWidth(cells []Value, unended bool) error {
	n, width := len(cells), len(t.columns)
	t.usual = cmp.Or(t.usual, n)
	switch {
	case n < width && unended:
		return fmt.Errorf("the file is cut short: its last row has %d of %d values and no line end", n, width)
	// Empty cells past the header are a habit of the file, or else a value has been cut in two.
	case n > width && (!blank(cells[width:]) || n > max(t.width, t.usual)):
		return fmt.Errorf("%d values for %d columns; a value that holds %q needs quotes", n, width, t.delimiter)
	}
	return nil
}

// isDecoration spots a line that is no row. A rule in a table of bars has as many cells as a row.
func (t *table) isDecoration(rec record, text string) bool {
	if len(rec.cells) == 1 {
		return decoration.MatchString(rec.cells[0].Text)
	}
	return t.delimiter == '|' && strings.Contains(text, "---") && decoration.MatchString(text)
}

// isHeader spots the header again, as in files joined with cat.
func (t *table) isHeader(cells []Value) bool {
	if len(cells) < len(t.columns) {
		return false
	}
	for i, column := range t.columns {
		if strings.TrimSpace(cells[i].Text) != column.Name {
			return false
		}
	}
	return true
}

func blank(cells []Value) bool {
	for _, cell := range cells {
		if strings.TrimSpace(cell.Text) != "" {
			return false
		}
	}
	return true
}

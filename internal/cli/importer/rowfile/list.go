package rowfile

import "strings"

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

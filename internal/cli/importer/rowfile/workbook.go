package rowfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
)

// readWorkbook reads the first visible sheet that has the columns wanted. Cells are read as they
// are stored, not as they are shown, so a date is a serial day and a number has all its digits.
func (r reader) readWorkbook(archive *zip.ReadCloser) (firstErr error) {
	for _, part := range archive.File {
		if err := checkWhole(part); err != nil {
			return fmt.Errorf("this workbook is damaged: %s: %w", part.Name, err)
		}
	}
	book, err := excelize.OpenFile(r.Path, excelize.Options{RawCellValue: true})
	if err != nil {
		return fmt.Errorf("this workbook cannot be read: %w", err)
	}
	defer book.Close()
	if props, _ := book.GetWorkbookProps(); props.Date1904 != nil && *props.Date1904 {
		return errors.New("this workbook counts its dates from 1904: save the sheet as CSV")
	}
	r.row.Format, r.Delimiter = "Excel workbook", ','
	for _, r.row.Part = range book.GetSheetList() {
		rows, err := book.Rows(r.row.Part)
		if err != nil {
			return err
		}
		defer rows.Close()
		// The sheet goes through the reader of tables, which knows about titles, blank rows and totals.
		t := &table{reader: r, src: newSource(&lazyReader{next: func() (string, error) {
			if !rows.Next() {
				return "", cmp.Or(rows.Error(), io.EOF)
			}
			var line strings.Builder
			cells, err := rows.Columns(excelize.Options{RawCellValue: true})
			err = errors.Join(err, csv.NewWriter(&line).WriteAll([][]string{cells}))
			return line.String(), err
		}})}
		if visible, _ := book.GetSheetVisible(r.row.Part); !visible {
			continue
		}
		if err = t.findHeader(); err == nil && t.row.Columns != nil {
			r.Note(fmt.Sprintf("reading the sheet %q, of %d in the workbook", r.row.Part, book.SheetCount))
			return t.readRows()
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return firstErr
}

// checkWhole finds a sheet that is damaged or cut short, which excelize would take as ending there.
func checkWhole(part *zip.File) error {
	if path.Dir(part.Name) != "xl/worksheets" || part.Mode().IsDir() {
		return nil
	}
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, _ = io.CopyN(io.Discard, content, int64(part.UncompressedSize64)-64) // The next read fails again.
	end, err := io.ReadAll(content)
	if err == nil && !bytes.Contains(end, []byte("worksheet>")) {
		return io.ErrUnexpectedEOF
	}
	return err
}

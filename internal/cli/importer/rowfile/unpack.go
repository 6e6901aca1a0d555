package rowfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

// notText lists the files that are given by mistake, by how they start.
var notText = []struct{ magic, advice string }{
	{"PK\x03\x04", "this is a .zip archive or a spreadsheet (.xlsx, .ods): unpack it, or save the sheet as CSV UTF-8"},
	{"\xd0\xcf\x11\xe0", "this is an Excel workbook (.xls): save the sheet as CSV UTF-8"},
	{"\x28\xb5\x2f\xfd", "this is packed with zstd: unpack it, or pipe it in with zstdcat"},
	{"\xfd7zXZ", "this is packed with xz: unpack it, or pipe it in with xzcat"},
	{"BZh91AY&", "this is packed with bzip2: unpack it, or pipe it in with bzcat"},
	{"7z\xbc\xaf", "this is a .7z archive: unpack it"},
	{"PAR1\x15", "this is a Parquet file: write it out as CSV or JSON Lines"},
	{"SQLite format 3\x00", "this is a SQLite database: write the table out with sqlite3 -csv -header"},
	{"PGDMP\x01", `this is a PostgreSQL dump: write the table out with \copy … TO 'FILE' CSV HEADER`},
	{"%PDF-", "this is a PDF document, not CSV or JSON"},
	{"<!DOCTYPE", "this is a web page, not CSV or JSON"},
	{"<?xml", "this is XML, not CSV or JSON"},
}

// Unpack returns the content of r, gzipped or not, and refuses what is plainly not text.
func Unpack(r io.Reader) (*bufio.Reader, error) {
	in := buffered(r)
	// Twice, since a browser may pack a download that was packed already.
	for layers := 0; layers < 2 && startsWith(in, "\x1f\x8b"); layers++ {
		zr, err := gzip.NewReader(in)
		if err != nil {
			return nil, gzipError(err)
		}
		in = buffered(readerFunc(func(p []byte) (int, error) {
			n, err := zr.Read(p)
			return n, gzipError(err)
		}))
	}
	for _, kind := range notText {
		if startsWith(in, kind.magic) {
			return nil, errors.New(kind.advice)
		}
	}
	if head, _ := in.Peek(in.Buffered()); len(head) > 262 && head[99] == 0 && string(head[257:262]) == "ustar" {
		return nil, errors.New("this is a tar archive: unpack it")
	}
	return in, nil
}

func gzipError(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return fmt.Errorf("the gzip data is damaged or cut short: %w", err)
}

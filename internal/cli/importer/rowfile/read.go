package rowfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// unreadable says what to do with the files that are given by mistake, by how they start.
var unreadable = map[string]string{
	"\xd0\xcf\x11\xe0":    "an old or encrypted Excel workbook: save it as plain .xlsx or CSV",
	"\x28\xb5\x2f\xfd":    "packed with zstd: unpack it, or pipe it in with zstdcat",
	"\xfd7zXZ":            "packed with xz: unpack it, or pipe it in with xzcat",
	"BZh91AY&":            "packed with bzip2: unpack it, or pipe it in with bzcat",
	"7z\xbc\xaf":          "a .7z archive: unpack it",
	"SQLite format 3\x00": "a SQLite database: write the table out with sqlite3 -csv -header",
	"PGDMP\x01":           `a PostgreSQL dump: write the table out with \copy … TO 'FILE' CSV HEADER`,
	"%PDF-":               "a PDF document, not CSV or JSON",
	"<!DOCTYPE":           "a web page, not CSV or JSON",
	"<?xml":               "XML, not CSV or JSON",
}

// reader reads one file, or one member of a zip file. It reuses a single Row for all rows.
type reader struct {
	Options
	row Row
	// protected and circle say that the tweets being read are a protected account's, or were for a Twitter
	// Circle. A Twitter archive records these facts outside the tweets themselves.
	protected, circle bool
}

// Read calls opts.Visit with each row of in. An error means that the rest of the file is out of reach.
func Read(in io.Reader, opts Options) error { return reader{Options: opts}.read(in) }

func (r reader) read(from io.Reader) (err error) {
	in := bufio.NewReader(from)
	// Twice, since a browser may pack a download that was packed already.
	for layers := 0; layers < 2 && strings.HasPrefix(head(in), "\x1f\x8b"); layers++ {
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return fmt.Errorf("the gzip data is damaged: %w", err)
		}
		in, r.Path = bufio.NewReader(unpacked), ""
	}
	if r.Digest != nil {
		in, r.Digest = bufio.NewReader(io.TeeReader(in, r.Digest)), nil
		defer func() { _, _ = io.Copy(io.Discard, in) }() // A file that is read by its path has not passed through.
	}
	start := head(in)
	for magic, advice := range unreadable {
		if strings.HasPrefix(start, magic) {
			return errors.New("this is " + advice)
		}
	}
	switch {
	case len(start) > 262 && start[99] == 0 && start[257:262] == "ustar":
		return errors.New("this is a tar archive: unpack it")
	case strings.HasPrefix(start, "PK\x03\x04"):
		return r.withPath(in, reader.readZip)
	case strings.HasPrefix(start, "PAR1\x15"):
		return r.withPath(in, reader.readParquet)
	}
	if err = r.readText(in); errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrChecksum) {
		return fmt.Errorf("the gzip data is damaged or cut short: %w", err)
	}
	return err
}

// head returns the first bytes, and waits for no more of a pipe than its first write.
func head(in *bufio.Reader) string {
	_, _ = in.Peek(1) // The next read fails again.
	start, _ := in.Peek(in.Buffered())
	return string(start)
}

// withPath calls read with Path set, for a format that has its index at the end and so needs random access.
// An input that has no path, such as a pipe, is first saved to a temporary file.
func (r reader) withPath(in io.Reader, read func(reader) error) error {
	if r.Path == "" {
		saved, err := os.CreateTemp("", "trendline-import-")
		if err != nil {
			return err
		}
		defer os.Remove(saved.Name())
		if _, err := io.Copy(saved, in); errors.Join(err, saved.Close()) != nil {
			return fmt.Errorf("it could not be saved whole in TMPDIR: %w", cmp.Or(err, io.ErrShortWrite))
		}
		r.Path = saved.Name()
	}
	return read(r)
}

package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// brokenMark ends what was written of a failed export. It is not JSON, so that
// no later reader takes the part for the whole.
const brokenMark = "INCOMPLETE EXPORT: it failed here\n"

// Export writes every row of one kind to w as JSON Lines, and returns how many.
func (c *Client) Export(ctx context.Context, kind string, w io.Writer) (int64, error) {
	body, err := c.open(ctx, request{method: http.MethodGet, path: "/v1/export/" + kind, query: url.Values{"end_marker": {"true"}}})
	if err != nil {
		// An empty file would pass for a server without rows.
		_, _ = io.WriteString(w, brokenMark) // err matters more
		return 0, err
	}
	defer body.Close()
	out := bufio.NewWriterSize(w, 1<<16)
	rows, err := copyRows(out, bufio.NewReaderSize(body, 1<<20))
	if err != nil {
		_, _ = out.WriteString(brokenMark) // Flush reports a failure to write
		err = fmt.Errorf("the export broke off after %d rows: %w", rows, err)
	}
	if flushErr := out.Flush(); flushErr != nil {
		return rows, flushErr
	}
	return rows, err
}

// ExportFile is Export to a file, gzipped if its name ends in .gz. A file that is
// there already is replaced only by a whole export.
func (c *Client) ExportFile(ctx context.Context, kind, path string) (rows int64, err error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a plain file; redirect standard output to it instead", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return 0, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if strings.HasSuffix(path, ".gz") {
		packed := gzip.NewWriter(file)
		rows, err = c.Export(ctx, kind, packed)
		err = cmp.Or(err, packed.Close())
	} else {
		rows, err = c.Export(ctx, kind, file)
	}
	if err = cmp.Or(err, file.Sync()); err != nil {
		return rows, err
	}
	return rows, os.Rename(file.Name(), path)
}

// copyRows copies whole lines up to the end marker.
func copyRows(out io.Writer, in *bufio.Reader) (int64, error) {
	for rows := int64(0); ; rows++ {
		line, err := in.ReadSlice('\n')
		switch {
		case err != nil:
			return rows, err
		case line[0] != '{':
			return rows, errors.New("the server failed; its log says why")
		case bytes.HasPrefix(line, []byte(`{"end_of_export":`)):
			if want := fmt.Sprintf("{\"end_of_export\":%d}\n", rows); string(line) != want {
				return rows, errors.New("the server sent another number of rows")
			}
			return rows, nil
		}
		if _, err := out.Write(line); err != nil {
			return rows, err
		}
	}
}

package client

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/trendline/trendline/internal/platform/wire"
)

// brokenMark is the last line of the output of an export that failed.
const brokenMark = wire.BrokenExport + ": it failed here\n"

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

package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"

	"github.com/trendline/trendline/internal/platform/wire"
)

const exportPiece = 64 << 10

var exportParams = []string{"end_marker"}

func exportRows(c *call) error {
	kind, err := c.findBulkKind("export")
	if err != nil {
		return err
	}
	return kind.export(c)
}

// streamRows writes rows as JSON Lines. Once the reply has begun its status cannot change, so a failure is
// reported in two other ways: a last line that is not JSON warns whoever reads the saved file, and an aborted
// connection warns the program that is saving it.
func streamRows[Row any](c *call, rows iter.Seq2[Row, error], line func(Row) any) error {
	var endMarker bool
	if err := optional(c, "end_marker", &endMarker, boolean); err != nil {
		return err
	}
	var piece bytes.Buffer
	encoder := json.NewEncoder(&piece)
	encoder.SetEscapeHTML(false) // Escapes could take metadata past its limit.
	write := func() error {
		c.Header("Content-Type", "application/x-ndjson")
		c.extendWriteDeadline()
		_, err := piece.WriteTo(c.Writer)
		return err
	}
	count := 0
	for row, err := range rows {
		if err == nil && c.headersOnly() { // The first row has shown that the export works.
			return write()
		}
		if err == nil {
			err = encoder.Encode(line(row))
		}
		if count++; err == nil && piece.Len() >= exportPiece {
			err = write()
		}
		if err != nil && !c.Writer.Written() {
			return err
		}
		if err != nil {
			c.h.Logger.Warn("an export broke off", "request_id", c.id, "error", err)
			piece.WriteString(wire.BrokenExport + ": the server's log has the cause under request_id " + c.id + "\n")
			if write() == nil {
				c.Writer.Flush()
			}
			panic(http.ErrAbortHandler)
		}
	}
	if endMarker && !c.headersOnly() {
		fmt.Fprintf(&piece, "{\"end_of_export\":%d}\n", count)
	}
	return write()
}

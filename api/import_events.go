package api

import (
	"errors"
	"strconv"

	"github.com/trendline/trendline/internal/counting/eventjson"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
)

const maxSource = 255

// importEvents counts the events of an import. It commits straight to the event log even when Kafka is
// configured, because only there can the source's cursor move in the same transaction as the events.
func (h *handlers) importEvents(c *call, b *bulk) error {
	var firstRow int64
	if err := optional(c, "first_row", &firstRow, rowNumber); err != nil {
		return err
	}
	source := c.query.Get("source")
	if len(source) > maxSource || (source == "" && firstRow > 0) {
		return fault.Invalid.New("source: must be 1 to %d bytes, and first_row needs it", maxSource)
	}
	if source == "" {
		return h.countEvents(c, b, 0, keyGuard(b.key, b.body))
	}
	if err := h.claimIdempotencyKey(c, b); err != nil {
		return err
	}
	cursor := ingest.Cursor{Name: "import:" + strconv.QuoteToASCII(source), To: firstRow + int64(b.lineCount())}
	for {
		var err error
		if cursor.From, err = h.Pipeline.Cursor(c.ctx, cursor.Name); err != nil {
			return err
		}
		// The cursor moves under a request only when another has sent rows of the same file.
		if err := h.countEvents(c, b, cursor.From-firstRow, ingest.Guard{Cursor: cursor}); !errors.Is(err, ingest.ErrCursorMoved) {
			return err
		}
		b.reply = importReply{Errors: []lineError{}}
	}
}

// countEvents counts the events in the body, except those in its first done lines, which an earlier request
// has counted. It still validates those lines, so that a bad line is reported every time its file is sent.
func (h *handlers) countEvents(c *call, b *bulk, done int64, guard ingest.Guard) (err error) {
	batch, repeated := h.Pipeline.NewBatch(), h.Pipeline.NewBatch()
	defer batch.Release()
	defer repeated.Release()
	for number, line := range b.lines() {
		into := batch
		if int64(number) <= done {
			into = repeated
		}
		if err := eventjson.ParseOne(line, into); err != nil {
			b.refuse(number, err)
		}
	}
	if b.reply.Stored, b.reply.Existing = batch.Len(), repeated.Len(); b.dryRun || batch.Len() == 0 {
		return nil
	}
	b.reply.Stored, err = h.Pipeline.Commit(c.ctx, batch, guard)
	b.reply.Unscoped = batch.Unscoped()
	return err
}

func rowNumber(text string) (int64, error) {
	n, err := strconv.ParseUint(text, 10, 53)
	if err != nil {
		return 0, fault.Invalid.New("%.64q is not a whole number from 0 to 2^53", text)
	}
	return int64(n), nil
}

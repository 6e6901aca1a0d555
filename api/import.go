package api

import (
	"bytes"
	"cmp"
	"errors"
	"iter"
	"net/http"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline"
)

const (
	maxImportBody = 32 << 20
	maxEventLines = 100_000
	// importTimeout is long because an import goes in small steps, and gives way to other writes.
	importTimeout = 4 * time.Minute
)

var importParams = []string{"dry_run", "source", "first_row"}

// bulk is one import request: its body, and the reply that is filled in as its lines are stored or refused.
type bulk struct {
	body   []byte
	dryRun bool
	key    string // the request's Idempotency-Key
	reply  importReply
}

type importReply struct {
	Stored   int         `json:"stored"`
	Existing int         `json:"existing"`
	Errors   []lineError `json:"errors"`
	Unscoped int         `json:"unscoped,omitempty"`
	Deleted  int         `json:"deleted,omitempty"`
	Detached int         `json:"detached,omitempty"`
}

type lineError struct {
	Line   int        `json:"line"`
	Code   fault.Kind `json:"code"`
	Detail string     `json:"detail"`
}

func (h *handlers) importRows(c *call) error {
	b := &bulk{reply: importReply{Errors: []lineError{}}}
	kind, err := c.findBulkKind("import", "events")
	store, maxLines := kind.store, timeline.MaxImportBatch
	switch {
	case c.param("kind") == "events":
		store, maxLines = h.importEvents, maxEventLines
	case c.query.Has("source") || c.query.Has("first_row"):
		return fault.Invalid.New("source and first_row are for events only")
	case err != nil:
		return err
	}
	b.key, err = c.idempotencyKey()
	if err = cmp.Or(err, optional(c, "dry_run", &b.dryRun, boolean)); err != nil {
		return err
	}
	if b.body, err = c.body(maxImportBody); err != nil {
		return err
	}
	if b.body = bytes.TrimPrefix(b.body, []byte("\ufeff")); b.lineCount() > maxLines {
		return fault.TooLarge.New("the body has over %d lines; send it in parts", maxLines)
	}
	c.limitWork(importTimeout)
	c.setWriteDeadline(time.Now().Add(importTimeout + writeTimeout))
	if err := store(c, b); err != nil {
		return err
	}
	slices.SortFunc(b.reply.Errors, func(x, y lineError) int { return x.Line - y.Line })
	return c.reply(http.StatusOK, b.reply)
}

// claimIdempotencyKey records an import's Idempotency-Key, and refuses a key that was used before with another body. It
// lets an exact repeat through, because rows that are already stored are recognized without the key.
func (h *handlers) claimIdempotencyKey(c *call, b *bulk) error {
	if b.key == "" || b.dryRun {
		return nil
	}
	nothing, guard := h.Pipeline.NewBatch(), keyGuard(b.key, b.body)
	defer nothing.Release()
	guard.Fingerprint = append(guard.Fingerprint, c.param("kind")...)
	_, err := h.Pipeline.Commit(c.ctx, nothing, guard)
	return err
}

func (b *bulk) lineCount() int {
	n := bytes.Count(b.body, []byte("\n"))
	if len(b.body) > 0 && b.body[len(b.body)-1] != '\n' {
		n++
	}
	return n
}

// lines yields the lines that are not blank, with their numbers.
func (b *bulk) lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		number := 0
		for line := range bytes.Lines(b.body) {
			number++
			if line = bytes.TrimSpace(line); len(line) > 0 && !yield(number, line) {
				return
			}
		}
	}
}

func (b *bulk) refuse(line int, err error) {
	refusal := lineError{line, fault.Invalid, "the line is not valid"}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		refusal.Code, refusal.Detail = known.Kind, known.Detail
	}
	b.reply.Errors = append(b.reply.Errors, refusal)
}

package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/cli/client"
)

const (
	maxBatchBytes = 4 << 20
	// grace is how long an interrupted import waits to learn what became of its last batch.
	grace = 5 * time.Second
)

// batch is consecutive rows of one input. Every row has one line in the body, which is empty if the row is
// not sent. So a line number in the server's reply always identifies its row.
type batch struct {
	input    *input
	firstRow int64
	body     []byte
	rows     []origin
}

// sender sends one batch while the next is filled. Batches go in order, which
// replies, retweets and the cursor of events rely on.
type sender struct {
	server  *client.Client
	opts    Options
	filling batch
	full    chan batch
	stopped chan struct{}

	mu          sync.Mutex // keeps the observer's calls apart
	summary     Summary
	done, total int64
}

func newSender(server *client.Client, opts Options) *sender {
	return &sender{server: server, opts: opts, full: make(chan batch), stopped: make(chan struct{}), summary: Summary{LeftOut: map[LeftOut]int64{}}}
}

// run calls fill, and sends the batches that it adds. The context that fill gets is cancelled if sending
// fails.
func (s *sender) run(ctx context.Context, fill func(context.Context) error) (Summary, error) {
	s.opts.Observer.Progress(0, s.total)
	sending, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, abandon) })()
	filling, stopFilling := context.WithCancel(ctx)
	var sendErr error
	go func() {
		defer close(s.stopped)
		defer stopFilling()
		for b := range s.full {
			if sendErr = s.send(sending, b); sendErr != nil {
				return
			}
		}
	}()
	fillErr := fill(filling)
	close(s.full)
	<-s.stopped
	delete(s.summary.LeftOut, uncounted)
	return s.summary, cmp.Or(sendErr, fillErr)
}

func (s *sender) begin(in *input) { s.filling = batch{input: in} }

func (s *sender) add(l line) error {
	b := &s.filling
	if b.rows = append(b.rows, l.origin); l.err == nil {
		b.body = append(b.body, l.json...)
	}
	if b.body = append(b.body, '\n'); len(b.rows) < kinds[s.opts.Kind].batchRows && len(b.body) < maxBatchBytes {
		return nil
	}
	return s.flush()
}

func (s *sender) flush() error {
	b := s.filling
	if len(b.rows) == 0 {
		return nil
	}
	s.filling = batch{b.input, b.firstRow + int64(len(b.rows)), make([]byte, 0, len(b.body)*9/8), make([]origin, 0, len(b.rows))}
	select {
	case s.full <- b:
		return nil
	case <-s.stopped:
		return context.Canceled
	}
}

func (s *sender) send(ctx context.Context, b batch) (err error) {
	var result client.ImportResult
	if len(b.body) > len(b.rows) {
		result, err = s.server.Import(ctx, s.opts.Kind, b.body, client.ImportOptions{DryRun: s.opts.DryRun, Source: b.input.source, FirstRow: b.firstRow})
		if err != nil {
			return fmt.Errorf("%s: %w", b.input.name, err)
		}
	}
	for _, e := range result.Errors {
		if e.Line < 1 || e.Line > len(b.rows) {
			return fmt.Errorf("the server refused line %d of a request of %d", e.Line, len(b.rows))
		} else if row := &b.rows[e.Line-1]; e.Code == "not_found" && row.ifAbsent != "" {
			row.err = row.ifAbsent
		} else {
			row.err = errors.New(e.Detail)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	sum := &s.summary
	for _, row := range b.rows {
		if reason, leftOut := errors.AsType[LeftOut](row.err); leftOut {
			sum.LeftOut[reason]++
		} else if row.err != nil {
			sum.Bad++
			s.opts.Observer.BadRow(fmt.Sprintf("%s: %s: %v", row.file, row.place, row.err))
		}
	}
	sum.Stored, sum.Existing, sum.Unscoped = sum.Stored+result.Stored, sum.Existing+result.Existing, sum.Unscoped+result.Unscoped
	sum.Removed, sum.Detached, s.done = sum.Removed+result.Deleted, sum.Detached+result.Detached, s.done+int64(len(b.rows))
	s.opts.Observer.Progress(s.done, s.total)
	return nil
}

func (s *sender) note(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opts.Observer.Note(text)
}

package importer

import (
	"context"
	"io"
	"time"
)

// pipeDelay is the longest that rows from a pipe wait for their batch to fill.
const pipeDelay = 200 * time.Millisecond

// pipeReader waits for a pipe without being stuck in it. A read of standard
// input cannot be cancelled, so the last one may outlive the import; it has a
// buffer of its own, and ends with the pipe or the process.
type pipeReader struct {
	ctx   context.Context
	from  io.Reader
	idle  func() error
	ticks <-chan time.Time
	buf   []byte
}

func (r *pipeReader) Read(p []byte) (int, error) {
	var n int
	buf, done := r.buf[:min(len(p), len(r.buf))], make(chan error, 1)
	go func() {
		var err error
		n, err = r.from.Read(buf)
		done <- err
	}()
	for {
		select {
		case err := <-done:
			return copy(p, buf[:n]), err
		case <-r.ctx.Done():
			return 0, r.ctx.Err()
		case <-r.ticks:
			if err := r.idle(); err != nil {
				return 0, err
			}
		}
	}
}

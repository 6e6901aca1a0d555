package importer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/trendline/trendline/internal/cli/importer/dates"
	"github.com/trendline/trendline/internal/cli/importer/rowfile"
)

// pipeDelay is the longest that rows from a pipe wait for their batch to fill.
const pipeDelay = 200 * time.Millisecond

// input is one file, and what its prescan found.
type input struct {
	name  string
	stdin io.Reader
	// pipe marks an input that can be read only once.
	pipe bool
	// start and size fix which bytes every pass reads, even of a file that grows.
	start, size int64

	seen     rowfile.Seen
	order    dates.Order
	source   string // the name of its events' cursor
	rows     int64
	children bool // whether it has retweets, replies or quotes
}

func newInput(name string, opts Options) (_ *input, err error) {
	in := &input{name: name, pipe: true, order: opts.DateOrder}
	var info os.FileInfo
	if name != "-" {
		info, err = os.Stat(name)
	} else {
		in.name, in.stdin = "standard input", opts.Stdin
		file, ok := opts.Stdin.(*os.File)
		if !ok {
			return in, nil
		}
		in.start, _ = file.Seek(0, io.SeekCurrent) // fails on a pipe, which has no use for it
		info, err = file.Stat()
	}
	if err != nil {
		return nil, err
	} else if info.IsDir() {
		return nil, errors.New(name + " is a folder; name the files in it, as in " + name + "/*")
	}
	in.pipe, in.size = !info.Mode().IsRegular(), info.Size()-in.start
	return in, nil
}

// eachRow reads the converter's input from its start. digest may be nil.
func (c *converter) eachRow(ctx context.Context, digest io.Writer, visit func(*rowfile.Row) error) error {
	in, from := c.in, c.in.stdin
	opts := rowfile.Options{
		Knows: c.schema.knows, Fits: c.fits, Headerless: c.schema.headerless(), Encoding: cmp.Or(c.Encoding, in.seen.Encoding()), Columns: c.Columns, Delimiter: c.Delimiter,
		User: c.User, Mapped: len(c.Map) > 0, Digest: digest, Seen: &c.seen, Note: func(text string) { c.note(in, text) }, Visit: visit,
	}
	if c.Lines {
		opts.Lines = "item_id"
	}
	if from == nil {
		file, err := os.Open(in.name)
		if err != nil {
			return err
		}
		defer file.Close()
		if from = file; !in.pipe {
			opts.Path = in.name
		}
	}
	if in.pipe {
		return rowfile.Read(&pipeReader{ctx: ctx, from: from, idle: c.sender.flush, ticks: time.Tick(pipeDelay)}, opts)
	}
	opts.Visit = func(row *rowfile.Row) error { return cmp.Or(ctx.Err(), visit(row)) }
	return rowfile.Read(io.NewSectionReader(from.(io.ReaderAt), in.start, in.size), opts)
}

// pipeReader reads from a pipe, but returns as soon as its context ends, and calls idle at each tick while it
// waits. A read of standard input cannot be cancelled, so the last one may outlive the import. That read has
// a buffer of its own, and ends with the pipe or the process.
type pipeReader struct {
	ctx   context.Context
	from  io.Reader
	idle  func() error
	ticks <-chan time.Time
}

func (r *pipeReader) Read(p []byte) (int, error) {
	var n int
	buf, done := make([]byte, len(p)), make(chan error, 1)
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

package rowfile

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// maxLine is the size of the longest line, and of the largest row of a table, in bytes.
const maxLine = 1 << 20

var errTooLong = errors.New("the row is over 1 MiB")

// source is a buffer over text that lets a reader look ahead before it consumes anything, so that a row can
// be parsed in several ways.
type source struct {
	from io.Reader
	text []byte // read, and not yet taken
	line int    // the number of the line that text starts in
	err  error  // why there is no more
	// cr says that lines end in CR alone, as old Macs write, and crlf that they end in CRLF.
	cr, crlf bool
}

// newSource returns a source that takes the first line end in the text as the style of all.
func newSource(from io.Reader) *source {
	s := &source{from: from, line: 1}
	for !bytes.ContainsAny(bytes.TrimRight(s.text, "\r"), "\r\n") && s.has(len(s.text)+1) && len(s.text) < maxLine {
	}
	if at := bytes.IndexAny(s.text, "\r\n"); at >= 0 && s.text[at] == '\r' {
		s.crlf = bytes.HasPrefix(bytes.TrimLeft(s.text[at:], "\r"), []byte("\n"))
		if s.cr = !s.crlf; s.cr {
			s.text = bytes.ReplaceAll(s.text, []byte("\r"), []byte("\n"))
		}
	}
	return s
}

// has reads until text has n bytes, and reports whether it does.
func (s *source) has(n int) bool {
	for len(s.text) < n && s.err == nil {
		if len(s.text) == cap(s.text) {
			s.text = slices.Grow(s.text, max(len(s.text), 1<<16))
		}
		var size int
		more := s.text[len(s.text):cap(s.text)]
		if size, s.err = s.from.Read(more); s.cr {
			copy(more, bytes.ReplaceAll(more[:size], []byte("\r"), []byte("\n")))
		}
		s.text = s.text[:len(s.text)+size]
	}
	return len(s.text) >= n
}

// failure is the error that stopped the reading, unless that is the end of the input.
func (s *source) failure() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}

// lineAt returns the line that starts at an offset, with its line end. It is "" at the end, and
// after a failure. Of a line longer than maxLine it may return only a part, which is longer too.
func (s *source) lineAt(at int) string {
	for seen := at; ; {
		if i := bytes.IndexByte(s.text[seen:], '\n'); i >= 0 {
			return string(s.text[at : seen+i+1])
		}
		if seen = len(s.text); seen-at <= maxLine && s.has(seen+1) {
			continue
		}
		if s.failure() != nil {
			return ""
		}
		return string(s.text[at:])
	}
}

func (s *source) take(n int) {
	s.line += bytes.Count(s.text[:n], []byte("\n"))
	s.text = s.text[n:]
}

// takeLine takes a whole line however long, and returns what lineAt does.
func (s *source) takeLine() string {
	line := s.lineAt(0)
	for part := line; part != ""; part = s.lineAt(0) {
		if s.take(len(part)); part[len(part)-1] == '\n' {
			break
		}
	}
	return line
}

package rowfile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

var errQuote = errors.New(`a quote is stray or never closed; write a quote inside a quoted value as ""`)

// dialect is one convention for quotes in CSV. A row that has quotes is tried in each of the dialects in
// turn.
type dialect struct {
	lazy, trim bool
	mend       func(line string) string // rewrites a line as standard CSV
}

var (
	spacesAfterQuote = regexp.MustCompile(`([^"]") +([,;|\t\n]|$)`)
	dialects         = []dialect{
		{},
		{trim: true, mend: func(line string) string { return spacesAfterQuote.ReplaceAllString(line, "$1$2") }}, // typed by hand
		{mend: strings.NewReplacer(`\"`, `""`, `\\`, `\`, "\\\n", "\n").Replace},                                // MySQL's
		{lazy: true}, // a quote in a value that is not quoted, as in 5" disk
	}
)

// split returns the cells of the row at an offset, and its size. A row that cannot be split takes one line.
func (t *table) split(at int) (cells []string, size int, err error) {
	line := t.src.lineAt(at)
	if len(line) > maxLine {
		return nil, len(line), errTooLong
	} else if !strings.Contains(line, `"`) {
		return t.unquoted(line), len(line), nil
	}
	var first error
	for i, d := range dialects {
		// Read lazily, a stray quote would swallow the rows after it.
		if d.lazy && !errors.Is(first, csv.ErrBareQuote) {
			break
		} else if cells, size, err = t.parse(at, d); i == 0 {
			first = err
		}
		if err != nil || (d.lazy && slices.ContainsFunc(cells, hasQuoteAndLineEnd)) {
			continue
		}
		if size == len(line) || !t.wholeTabRow(line) || !t.wholeTabRow(t.src.lineAt(at+len(line))) {
			return cells, size, nil
		}
	}
	if t.wholeTabRow(line) { // Many writers of tab-separated files never quote, so a quote is just text.
		return t.unquoted(line), len(line), nil
	}
	return nil, len(line), errQuote
}

func hasQuoteAndLineEnd(cell string) bool {
	return strings.Contains(cell, `"`) && strings.Contains(cell, "\n")
}

// wholeTabRow reports whether a line of a tab-separated table has exactly as many cells as the header, if
// quotes are taken as plain text.
func (t *table) wholeTabRow(line string) bool {
	return t.delimiter == '\t' && t.width > 1 && strings.Count(line, "\t") == t.width-1
}

func (t *table) unquoted(line string) []string {
	line = strings.TrimRight(withoutMarks(line), "\r\n")
	// An edge list may have spaces in some rows and tabs in others.
	if t.delimiter == ' ' || (t.headerless && t.delimiter == '\t' && !strings.Contains(line, "\t")) {
		return strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
	}
	cells := strings.Split(line, string(t.delimiter))
	for i := 0; t.padded && i < len(cells); i++ {
		cells[i] = strings.Trim(cells[i], " ")
	}
	return cells
}

// parse gives encoding/csv one line at a time, so that it takes no more than the row, and no more than maxLine.
func (t *table) parse(at int, d dialect) (cells []string, size int, err error) {
	if t.buffer == nil {
		t.buffer = bufio.NewReader(nil)
	}
	t.buffer.Reset(&lazyReader{next: func() (string, error) {
		line := t.src.lineAt(at + size)
		if size += len(line); line == "" || size > maxLine {
			return "", io.EOF
		}
		// In a file of LF, a CRLF inside a value is part of it, and encoding/csv would drop the CR.
		if line = withoutMarks(line); strings.HasSuffix(line, "\r\n") && t.src.crlf {
			line = strings.TrimRight(line, "\r\n") + "\n"
		} else if strings.HasSuffix(line, "\r\n") && (bytes.Count(t.src.text[at:at+size], []byte(`"`))%2 == 1) {
			line = line[:len(line)-1] + "\r\n"
		}
		if d.mend != nil {
			line = d.mend(line)
		}
		return line, nil
	}})
	rows := csv.NewReader(t.buffer)
	rows.Comma, rows.LazyQuotes = t.delimiter, d.lazy
	rows.TrimLeadingSpace = t.delimiter != '\t' && (d.trim || t.padded || t.delimiter == ' ')
	cells, err = rows.Read()
	for i, cell := range cells {
		if t.padded && !strings.Contains(cell, "\n") && !bytes.Contains(t.src.text[at:at+size], []byte(strings.ReplaceAll(cell, `"`, `""`)+`"`)) { // It is not quoted.
			cells[i] = strings.TrimRight(cell, " ")
		}
	}
	return cells, size, err
}

// lazyReader is an io.Reader over the strings that next returns. It calls next only when the previous string is
// used up.
type lazyReader struct {
	next func() (string, error)
	rest string
}

func (p *lazyReader) Read(buf []byte) (n int, err error) {
	if p.rest == "" {
		p.rest, err = p.next()
	}
	n = copy(buf, p.rest)
	p.rest = p.rest[n:]
	return n, err
}

package rowfile

import (
	"errors"
	"io"
	"strings"
)

var (
	errOpenQuote  = errors.New("a quote is opened and never closed")
	errStrayQuote = errors.New(`a quoted value has a stray quote; write a quote inside one as ""`)
)

// splitter cuts a table's lines into cells.
type splitter struct {
	src       *lineReader
	delimiter byte
	crlf      bool // line ends are CRLF, so those inside a value stand for LF
	padded    bool // spaces around a value are layout
	width     int  // of the header, once known
}

// record is the cells of one row, which may span lines.
type record struct {
	cells []Value
	line  int
	lines int
	err   error // a row that cannot be split takes one line
}

// split reads the next record into cells, without consuming its lines. Its error is the input's.
func (s *splitter) split(cells []Value) (record, error) {
	first, err := s.src.peek(0)
	if err != nil {
		return record{}, err
	}
	bad := record{cells: cells[:0], line: first.number, lines: 1, err: errTooLong}
	if first.tooLong {
		return bad, nil
	}
	if strings.IndexByte(first.text, '"') < 0 {
		return s.literal(first, cells), nil
	}
	rec, err := s.quoted(first, cells, false)
	if errors.Is(err, errStrayQuote) || errors.Is(err, errOpenQuote) {
		// MySQL writes a quote inside a value as \".
		if again, errAgain := s.quoted(first, cells, true); errAgain == nil {
			return again, nil
		}
	}
	switch {
	case err == nil && (rec.lines == 1 || !s.wholeTabRow(0) || !s.wholeTabRow(1)):
		return rec, nil
	case err != nil && !errors.Is(err, errStrayQuote) && !errors.Is(err, errOpenQuote):
		return record{}, err
	case s.wholeTabRow(0):
		// Many writers of tab-separated files never quote, so a quote is just text.
		return s.literal(first, cells), nil
	}
	bad.err = err
	return bad, nil
}

func (s *splitter) wholeTabRow(ahead int) bool {
	return s.delimiter == '\t' && s.width > 1 && strings.Count(s.src.ahead[ahead].text, "\t") == s.width-1
}

func (s *splitter) literal(l line, cells []Value) record {
	cells = cells[:0]
	for rest, more := l.text, true; more; {
		var cell string
		cell, rest, more = s.bare(rest)
		cells = append(cells, Value{Text: cell})
	}
	return record{cells: cells, line: l.number, lines: 1}
}

// bare cuts off an unquoted cell.
func (s *splitter) bare(text string) (cell, rest string, more bool) {
	if s.delimiter == ' ' {
		text = strings.Trim(text, " \r")
	}
	if i := strings.IndexByte(text, s.delimiter); i >= 0 {
		cell, rest, more = text[:i], text[i+1:], true
	} else {
		cell = strings.TrimRight(text, "\r")
	}
	if s.padded {
		cell = strings.Trim(cell, " ")
	}
	return cell, rest, more
}

func (s *splitter) quoted(first line, cells []Value, backslashes bool) (record, error) {
	rec := record{cells: cells[:0], line: first.number, lines: 1}
	for rest, more := first.text, true; more; {
		var cell string
		if inside, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); ok {
			var err error
			if cell, rest, err = s.unquote(inside, &rec.lines, backslashes); err != nil {
				return rec, err
			}
			if s.delimiter != ' ' {
				rest = strings.TrimLeft(rest, " ")
			}
			if more = strings.Trim(rest, " \r") != ""; more {
				if rest[0] != s.delimiter {
					return rec, errStrayQuote
				}
				rest = rest[1:]
			}
		} else {
			cell, rest, more = s.bare(rest)
		}
		rec.cells = append(rec.cells, Value{Text: cell})
	}
	return rec, nil
}

var backslashEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, "\\\n", "\n")

// unquote reads a quoted cell from just after its opening quote, and counts the further lines that it takes.
func (s *splitter) unquote(text string, lines *int, backslashes bool) (cell, rest string, err error) {
	var earlier strings.Builder
	for {
		if end := closingQuote(text, backslashes); end >= 0 {
			if cell = earlier.String() + text[:end]; backslashes {
				return backslashEscapes.Replace(cell), text[end+1:], nil
			}
			return strings.ReplaceAll(cell, `""`, `"`), text[end+1:], nil
		}
		if s.crlf {
			text = strings.TrimRight(text, "\r")
		}
		earlier.WriteString(text + "\n")
		next, err := s.src.peek(*lines)
		if errors.Is(err, io.EOF) || earlier.Len()+len(next.text) > maxRow || *lines >= maxRowLines {
			return "", "", errOpenQuote
		}
		if err != nil {
			return "", "", err
		}
		text = next.text
		*lines++
	}
}

// maxRowLines is as many lines as the longest tweet can have.
const maxRowLines = 16 << 10

func closingQuote(text string, backslashes bool) int {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashes:
			i++
		case text[i] != '"':
		case !backslashes && i+1 < len(text) && text[i+1] == '"':
			i++
		default:
			return i
		}
	}
	return -1
}

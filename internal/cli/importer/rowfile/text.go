package rowfile

import (
	"bufio"
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/trendline/trendline/internal/platform/wire"
)

// AccessLog is the Format of nginx's and Apache's common and combined logs.
const AccessLog = "access log"

var (
	// ignorableLine is a line that may stand before JSON: a blank one, a comment or a code fence.
	ignorableLine = regexp.MustCompile("^\\s*(//|```|$)")
	// jsonStart leaves out [name], which is how SQL Server writes a header.
	jsonStart = regexp.MustCompile(`^\s*(\{|\[\s*([][{"/\d]|$)|window\.YTD\.|` + wire.BrokenExport + `)`)
	// logLine starts with the virtual host in Apache's vhost_combined. Fields after the agent are passed over.
	logLine    = regexp.MustCompile(`^(?:\S+:\d+ )?(\S+) \S+ ([^[]+) \[(\d\d/\w+/[^]]+)] "(?:([A-Z]+) (([^\s?"]+)\S*?)(?: HTTP/\S+)?|.*?)" (\d{3}) (\S+)(?: "(.*?)" "(.*?)"(?:\s|$))?`)
	logColumns = columnsOf(strings.Fields("line ip user time method url path status bytes referrer agent"))
)

func (r reader) readText(in *bufio.Reader) error {
	text, err := r.decode(in)
	if err != nil {
		return err
	}
	src := newSource(text)
	if r.Lines != "" {
		return r.readLines(src, []Column{{Name: r.Lines}}, func(line string) []string { return []string{line} })
	}
	for line := src.lineAt(0); line != "" && ignorableLine.MatchString(line); line = src.lineAt(0) {
		src.takeLine()
	}
	switch first := src.lineAt(0); {
	case jsonStart.MatchString(first):
		continues := strings.TrimRight(first, "\r\n ") != strings.TrimRight(first, "\r\n {[,:")
		return (&jsonReader{reader: r, src: src, oneLine: !continues}).readAll()
	case len(r.Columns) == 0 && logLine.MatchString(first):
		r.row.Format = AccessLog
		return r.readLines(src, logColumns, logLine.FindStringSubmatch)
	}
	t := &table{reader: r, src: src}
	if err := t.findHeader(); err != nil {
		return cmp.Or(src.failure(), err)
	}
	return t.readRows()
}

// readLines makes a row of each line that is not blank.
func (r reader) readLines(src *source, columns []Column, split func(line string) []string) error {
	for row := &r.row; ; {
		row.Line, row.Columns, row.Values, row.Err = src.line, columns, row.Values[:0], nil
		line := src.takeLine()
		if line == "" {
			return src.failure()
		} else if len(line) > maxLine {
			row.Err = errTooLong
		} else if line = strings.TrimSpace(withoutMarks(line)); line == "" {
			continue
		} else if values := split(line); len(values) == 0 {
			row.Err = errors.New("not a line of an access log")
		} else {
			for _, value := range values {
				row.Values = append(row.Values, Value{Text: value, Exact: r.Lines != ""})
			}
		}
		if err := r.Visit(row); err != nil {
			return err
		}
	}
}

// withoutMarks drops the byte-order mark that files joined with cat have in the middle, and the end-of-file mark of DOS.
func withoutMarks(line string) string {
	return strings.TrimSuffix(strings.TrimPrefix(line, "\ufeff"), "\x1a")
}

package importer

import (
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/trendline/trendline/internal/cli/importer/rowfile"
)

// line is a converted row, ready to be sent to the server.
type line struct {
	origin
	json []byte // a line of the bulk protocol, valid until the next row is converted
	user string
	// self is the reference by which other rows name this one, and deletes is the reference of the row that
	// this one deletes. parents are the references of the tweets that it retweets, answers or quotes.
	self, deletes string
	parents       []string
	// adapted marks a row that an adapter of package formats made. embedded marks one that the file has only
	// inside another record, such as the original of a retweet.
	adapted, embedded bool
}

// origin is where a row came from and why it is not stored, which the summary and the list of bad rows need.
type origin struct {
	file  string
	place rowfile.Place
	err   error // why it is not stored; the first error wins
	// ifAbsent, if set, is the reason under which the row is counted when the server lacks the tweet that it
	// names. Without it, such a row is bad.
	ifAbsent LeftOut
}

// errWithPlace returns the line's error, prefixed with the row's place in its file.
func (l line) errWithPlace() error { return fmt.Errorf("%s: %w", l.place, l.err) }

// putTime appends a time to the current line as a JSON member, shifted for --as-of, unless it is zero.
func (c *converter) putTime(name string, t time.Time) {
	if !t.IsZero() {
		c.putText(name, t.Add(c.shift).Format(time.RFC3339Nano))
	}
}

// putText appends a string to the current line as a JSON member and a comma, unless it is empty.
func (c *converter) putText(name, text string) {
	if !utf8.ValidString(text) {
		c.fail(name, errors.New("is not valid UTF-8"))
	}
	if text != "" {
		c.json = append(gjson.AppendJSONString(append(gjson.AppendJSONString(c.json, name), ':'), text), ',')
	}
}

// putRaw appends a value that is already JSON to the current line as a member and a comma, unless it is empty.
func (c *converter) putRaw(name, value string) {
	if value != "" {
		c.json = append(append(append(gjson.AppendJSONString(c.json, name), ':'), value...), ',')
	}
}

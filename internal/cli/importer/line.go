package importer

import (
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Each of these adds a member and a comma to the line in hand, unless the value is empty.

func (c *converter) time(name string, t time.Time) {
	if !t.IsZero() {
		c.key(name)
		c.line = append(t.Add(c.shift).AppendFormat(append(c.line, '"'), time.RFC3339Nano), '"', ',')
	}
}

func (c *converter) text(name, text string) {
	if text == "" {
		return
	}
	if !utf8.ValidString(text) && c.err == nil {
		c.err = fmt.Errorf("%s: is not valid UTF-8", name)
	}
	c.key(name)
	c.line = append(gjson.AppendJSONString(c.line, text), ',')
}

func (c *converter) raw(name string, value []byte) {
	if len(value) > 0 {
		c.key(name)
		c.line = append(append(c.line, value...), ',')
	}
}

func (c *converter) key(name string) {
	c.line = append(append(append(c.line, '"'), name...), '"', ':')
}

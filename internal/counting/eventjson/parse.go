package eventjson

import (
	"bytes"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
)

const byteOrderMark = "\uFEFF"

// Parse adds the events of body to batch and returns how many there were.
// After an error the batch holds those before it, and must not be committed.
func Parse(body []byte, batch *ingest.Batch) (int, error) {
	return Each(body, batch.FieldNames, batch.Add)
}

// ParseOne adds the one event that line holds to batch. Its error names no
// line, and leaves the batch as it was.
func ParseOne(line []byte, batch *ingest.Batch) error {
	p := parser{scanner: scanner{data: line}, wanted: batch.FieldNames}
	return p.event(func(ev ingest.Event) error {
		if p.skipSpace(); !p.atEnd() {
			return p.expected("nothing after the event")
		}
		return batch.Add(ev)
	})
}

// Each calls fn for every event of body and returns how many there were. An event gets the
// fields that wanted names for its category, or none if wanted is nil. Its strings are valid
// only during the call. An error, fn's too, names the line on which its event starts.
func Each(body []byte, wanted FieldNames, fn func(ingest.Event) error) (int, error) {
	p := parser{scanner: scanner{data: bytes.TrimPrefix(body, []byte(byteOrderMark))}, wanted: wanted}
	if p.skipSpace(); p.atEnd() {
		return 0, fault.Invalid.New("the body is empty: send an event, an array of events, or JSON Lines")
	}
	if p.take('[') {
		return p.array(fn)
	}
	return p.lines(fn)
}

func (p *parser) lines(fn func(ingest.Event) error) (n int, err error) {
	for !p.atEnd() {
		start := p.pos
		if err := p.event(fn); err != nil {
			return 0, fault.At(err, "line %d", p.lineOf(start))
		}
		n++
		end := p.pos
		if p.skipSpace(); !p.atEnd() && p.data[end] != '\n' && bytes.IndexByte(p.data[end:p.pos], '\n') < 0 {
			return 0, fault.At(p.expected("a new line after the event"), "line %d", p.lineOf(end))
		}
	}
	return n, nil
}

func (p *parser) array(fn func(ingest.Event) error) (n int, err error) {
	for more := !p.take(']'); more; {
		p.skipSpace()
		start := p.pos
		n++
		if err = p.event(fn); err == nil {
			more, err = p.more(']')
		}
		if err != nil {
			return 0, fault.At(err, "line %d, element %d", p.lineOf(start), n)
		}
	}
	if p.skipSpace(); !p.atEnd() {
		return 0, fault.At(p.expected("nothing after the array"), "line %d", p.lineOf(p.pos))
	}
	return n, nil
}

func (p *parser) lineOf(pos int) int { return 1 + bytes.Count(p.data[:pos], []byte("\n")) }

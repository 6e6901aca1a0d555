package eventjson

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
)

type field uint8

const (
	itemID field = iota
	category
	timestamp
	count
	userID
	extra
)

var fieldNames [extra]string = ingest.Members

// parser turns JSON objects into events.
type parser struct {
	scanner
	wanted FieldNames // nil if no fields are wanted
	packed []byte     // backs the current event's Fields

	// Neighbouring events often share a timestamp, which is then parsed once.
	lastStamp string
	lastTime  time.Time
}

// event reads one object and hands it to fn. Of two fields with one name, the last counts.
func (p *parser) event(fn func(ingest.Event) error) error {
	if !p.take('{') {
		return p.expected("an event, which is a JSON object")
	}
	p.unescaped = p.unescaped[:0]
	start, hasExtra := p.pos, false
	var values [extra + 1]value
	for more := !p.take('}'); more && p.plainFields(&values); {
		f, err := p.field()
		if err != nil {
			return err
		}
		hasExtra = hasExtra || f == extra
		if values[f], err = p.value(1); err != nil {
			if f == extra {
				return fault.At(err, "an extra field")
			}
			return inField(f, err)
		}
		if more, err = p.more('}'); err != nil {
			return err
		}
	}
	var ev ingest.Event
	if err := p.convert(&ev, &values); err != nil {
		return err
	}
	if hasExtra && p.wanted != nil {
		if names := p.wanted(ev.Category); len(names) > 0 {
			var err error
			if ev.Fields, err = p.fields(start, names); err != nil {
				return err
			}
		}
	}
	return fn(ev)
}

// plainFields reads the fields that are written in the commonest way: a known
// name, and a string without escapes. It reports whether the object has more.
func (p *parser) plainFields(values *[extra + 1]value) (more bool) {
	for {
		rest := p.data[p.pos:]
		if len(rest) > 0 && rest[0] == ' ' {
			rest = rest[1:]
		}
		// Comparing with a constant takes an instruction or two.
		var f field
		switch s := view(rest); {
		case strings.HasPrefix(s, `"item_id":`):
			f = itemID
		case strings.HasPrefix(s, `"type":`):
			f = category
		case strings.HasPrefix(s, `"user_id":`):
			f = userID
		case strings.HasPrefix(s, `"timestamp":`):
			f = timestamp
		default:
			return true
		}
		if rest = rest[len(fieldNames[f])+len(`"":`):]; len(rest) > 0 && rest[0] == ' ' {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0] != '"' {
			return true
		}
		end := 1 + plainRun(rest[1:])
		if end+1 >= len(rest) || rest[end] != '"' || rest[end+1] != ',' && rest[end+1] != '}' {
			return true
		}
		values[f] = value{quoted, view(rest[1:end])}
		if p.pos = len(p.data) - len(rest) + end + 2; rest[end+1] == '}' {
			return false
		}
	}
}

// field reads a name and its colon.
func (p *parser) field() (field, error) {
	name, err := p.name()
	for f, known := range &fieldNames {
		if name == known {
			return field(f), err
		}
	}
	return extra, err
}

func (p *parser) convert(ev *ingest.Event, values *[extra + 1]value) (err error) {
	for _, required := range [...]field{itemID, category} {
		if values[required].kind == null {
			return inField(required, fault.Invalid.New("is required"))
		}
	}
	if ev.Item, err = toID(values[itemID]); err != nil {
		return inField(itemID, err)
	}
	if ev.Category = values[category].text; values[category].kind != quoted || ev.Category == "" {
		return inField(category, fault.Invalid.New("must be a string that is not empty"))
	}
	if v := values[timestamp]; v.kind != null {
		if ev.Time, err = p.toTime(v); err != nil {
			return inField(timestamp, err)
		}
	}
	if v := values[count]; v.kind != null {
		if ev.Count, err = toCount(v); err != nil {
			return inField(count, err)
		}
	}
	if v := values[userID]; v.kind != null {
		if ev.UserID, err = toID(v); err != nil {
			return inField(userID, err)
		}
	}
	return nil
}

func inField(f field, err error) error { return fault.At(err, "%s", fieldNames[f]) }

func toID(v value) (string, error) {
	if v.kind != quoted {
		return v.text, wire.CheckIntegerID(v.text)
	}
	if v.text == "" {
		return "", fault.Invalid.New("must not be empty")
	}
	return v.text, nil
}

func (p *parser) toTime(v value) (time.Time, error) {
	if v.text == p.lastStamp && v.text != "" {
		return p.lastTime, nil
	}
	t, err := wire.ParseTime(v.text)
	// Unescaped text is overwritten by the next event, so it cannot be remembered.
	if err == nil && len(p.unescaped) == 0 {
		p.lastStamp, p.lastTime = v.text, t
	}
	return t, err
}

// toCount also takes 2.0 and 1e3, as languages with only floats write them.
func toCount(v value) (int64, error) {
	if v.kind == number {
		if len(v.text) == 1 && v.text != "0" {
			return int64(v.text[0] - '0'), nil
		}
		if n, err := strconv.ParseFloat(v.text, 64); err == nil && n == math.Trunc(n) && 1 <= n && n <= ingest.MaxCount {
			return int64(n), nil
		}
	}
	return 0, fault.Invalid.New("must be a whole number from 1 to %d", ingest.MaxCount)
}

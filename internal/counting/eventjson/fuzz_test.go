package eventjson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
)

// referenceValues splits a body into the JSON of its events, with encoding/json.
func referenceValues(body []byte) (values []json.RawMessage, ok bool) {
	const space = " \t\r\n"
	body = bytes.Trim(bytes.TrimPrefix(body, []byte(byteOrderMark)), space)
	if bytes.HasPrefix(body, []byte("[")) {
		err := json.Unmarshal(body, &values)
		return values, err == nil
	}
	for {
		var v json.RawMessage
		decoder := json.NewDecoder(bytes.NewReader(body))
		if decoder.Decode(&v) != nil {
			return nil, false
		}
		values = append(values, v)
		body = bytes.TrimLeft(body[decoder.InputOffset():], " \t\r")
		if len(body) == 0 || body[0] != '\n' {
			return values, len(body) == 0
		}
	}
}

func referenceEvent(raw json.RawMessage) (ev ingest.Event, ok bool) {
	var (
		fields map[string]json.RawMessage
		item   wire.ID
		user   *wire.ID
		at     wire.Time
		n      *float64
	)
	if json.Unmarshal(raw, &fields) != nil || wire.CheckText(raw) != nil || depthOf(raw) > maxDepth {
		return ev, false
	}
	for name, into := range map[string]any{"item_id": &item, "type": &ev.Category, "timestamp": &at, "count": &n, "user_id": &user} {
		if v, given := fields[name]; given && json.Unmarshal(v, into) != nil {
			return ev, false
		}
	}
	ev.Item, ev.Time, ev.UserID, ev.Count = string(item), at.Time, string(*cmp.Or(user, new(wire.ID))), int64(*cmp.Or(n, new(float64)))
	return ev, item != "" && ev.Category != "" && (user == nil || *user != "") && (n == nil || *n == math.Floor(*n) && *n >= 1 && *n <= 1e9)
}

func depthOf(raw []byte) (deepest int) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	for depth := 0; ; deepest = max(deepest, depth) {
		switch token, err := decoder.Token(); {
		case err != nil:
			return deepest
		case token == json.Delim('{') || token == json.Delim('['):
			depth++
		case token == json.Delim('}') || token == json.Delim(']'):
			depth--
		}
	}
}

func FuzzAgainstEncodingJSON(f *testing.F) {
	for _, bodies := range []map[string]string{accepted, refused} {
		for body := range bodies {
			f.Add(body)
		}
	}
	f.Fuzz(func(t *testing.T, body string) {
		values, valid := referenceValues([]byte(body))
		var want []byte
		for _, raw := range values {
			ev, ok := referenceEvent(raw)
			want, valid = Append(want, ev), valid && ok
			if again, _ := referenceEvent(Append(nil, ev)); ok && again != ev {
				t.Errorf("%+v is written as %s", ev, Append(nil, ev))
			}
		}
		switch got, err := rewrite(body); {
		case valid != (err == nil), valid && got != string(want):
			t.Errorf("got %s, %v\nwant %s, valid %t", got, err, want, valid)
		case !valid && (!errors.Is(err, fault.Invalid) || !strings.HasPrefix(err.Error(), "line ") && !strings.Contains(err.Error(), "empty")):
			t.Errorf("the error has no kind or no line: %v", err)
		}
	})
}

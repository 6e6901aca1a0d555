package eventjson

import (
	"errors"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
)

const good = `{"item_id":"a","type":"v"}`

// with returns an event with more fields.
func with(fields string) string { return good[:len(good)-1] + "," + fields + "}" }

func nested(depth int) string {
	return with(`"x":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1))
}

// rewrite returns the events of body as Append writes them, end to end.
func rewrite(body string) (string, error) {
	var out []byte
	_, err := Each([]byte(body), nil, func(ev ingest.Event) error {
		out = Append(out, ev)
		return nil
	})
	return string(out), err
}

const stamp = `"timestamp":"2026-03-19T18:04:05Z"`

var accepted = map[string]string{
	good:  good,
	"[ ]": "",
	"\uFEFF" + good + "\r\n\r\n \n" + good + " \n":                        good + good,
	"[\n" + good + " ,\n" + good + "]\n":                                  good + good,
	"{\n \"type\" : \"v\",\n\t\"item\\u005fid\": \"a\"\n}\n" + good:       good + good,
	`{"item_id":12345678901234567890123,"type":"v","user_id":-7}`:         `{"item_id":"12345678901234567890123","type":"v","user_id":"-7"}`,
	`{"item_id":"é\u00e9\ud83d\ude00\ufffd\/\"\\\n.","type":"\u0076"}`:    `{"item_id":"éé😀�/\"\\\u000a.","type":"v"}`,
	with(`"timestamp":null,"count":null,"user_id":null`):                  good,
	with(`"timestamp":1773943445,"count":2.0`):                            with(stamp + `,"count":2`),
	with(`"timestamp":"1773943445000","count":1e9`):                       with(stamp + `,"count":1000000000`),
	with(`"timestamp":"2026-03-19T19:04:05\u002b01:00"`):                  with(stamp),
	with(`"Count":0,"x":{"count":[1.5e-3,true,false,null,{},"\t"]},"":0`): good,
	with(`"count":0,"count":3`):                                           with(`"count":3`),
	nested(maxDepth):                                                      good,
	with(`"timestamp":"\u00360"`) + "\n" + with(`"timestamp":"\u00300"`):  with(`"timestamp":"1970-01-01T00:01:00Z"`) + with(`"timestamp":"1970-01-01T00:00:00Z"`),
}

// refused maps a body to the start of its error.
var refused = map[string]string{
	" \n":                             "the body is empty",
	"null":                            "line 1: expected an event",
	"\xff\xfe{\x00":                   `line 1: expected an event, which is a JSON object, but found "\xff"`,
	good + good:                       "line 1: expected a new line",
	good + ",\n" + good:               "line 1: expected a new line",
	good + "\n\n{}":                   "line 3: item_id: is required",
	good + "\n[" + good + "]":         "line 2: expected an event",
	good[:len(good)-1] + "\n" + good:  "line 1: expected a comma or }",
	"[" + good + ",\n" + good + ",7]": "line 2, element 3: expected an event",
	"[" + good + ",]":                 "line 1, element 2: expected an event",
	"[" + good:                        "line 1, element 1: expected a comma or ], but the JSON ends",
	"[]\n[]":                          "line 2: expected nothing after the array",
	`{"item_id":"a"}`:                 "line 1: type: is required",
	`{item_id:"a"}`:                   "line 1: expected a field name",
	`{"item_id":"a`:                   "line 1: item_id: expected a closing quote",
	with(`"type":7`):                  "line 1: type: must be a string",
	with(`"type":""`):                 "line 1: type: must be a string",
	with(`"item_id":null`):            "line 1: item_id: is required",
	with(`"item_id":1.3e18`):          "line 1: item_id: must be a string or an integer",
	with(`"item_id":007`):             "line 1: expected a comma",
	with(`"item_id":"\ud83d"`):        `line 1: item_id: has \ud83d, which is half`,
	with(`"item_id":"\u12"`):          `line 1: item_id: has a \u without`,
	with(`"item_id":"\x"`):            "line 1: item_id: expected an escape",
	with("\"item_id\":\"caf\xe9\""):   "line 1: item_id: is not valid UTF-8",
	with("\"item_id\":\"a\tb\""):      "line 1: item_id: expected a closing quote",
	with(`"user_id":""`):              "line 1: user_id: must not be empty",
	with(`"user_id":["u"]`):           "line 1: user_id: must be a string or an integer",
	with(`"count":0`):                 "line 1: count: must be a whole number",
	with(`"count":-1`):                "line 1: count: must be a whole number",
	with(`"count":1.5`):               "line 1: count: must be a whole number",
	with(`"count":"2"`):               "line 1: count: must be a whole number",
	with(`"count":1000000001`):        "line 1: count: must be a whole number",
	with(`"count":1e999`):             "line 1: count: must be a whole number",
	with(`"timestamp":""`):            `line 1: timestamp: "" is not a time`,
	with(`"timestamp":true`):          `line 1: timestamp: "true" is not a time`,
	with(`"x":NaN`):                   "line 1: an extra field: expected a value",
	with(`"x":{"a" 1}`):               "line 1: an extra field: expected a colon",
	with(`"x":1.`):                    "line 1: an extra field: expected a digit",
	with("\"\xff\":1"):                "line 1: a field name: is not valid UTF-8",
	nested(maxDepth + 1):              "line 1: an extra field: is nested more than 64 deep",
}

func TestAccepted(t *testing.T) {
	for body, want := range accepted {
		if got, err := rewrite(body); err != nil || got != want {
			t.Errorf("%q\n got %s, %v\nwant %s", body, got, err, want)
		}
	}
}

func TestRefused(t *testing.T) {
	for body, want := range refused {
		if _, err := rewrite(body); !errors.Is(err, fault.Invalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q\n got %v\nwant %s", body, err, want)
		}
	}
}

func TestErrorOfTheReceiverGetsItsLine(t *testing.T) {
	_, err := Each([]byte(good+"\n\n"+with(`"count":2`)), nil, func(ev ingest.Event) error {
		if ev.Count == 2 {
			return fault.TooLarge.New("no room")
		}
		return nil
	})
	if !errors.Is(err, fault.TooLarge) || err.Error() != "line 3: no room" {
		t.Errorf("got %v", err)
	}
}

func TestEventsDoNotAllocate(t *testing.T) {
	lines := with(stamp+`,"count":25,"user_id":7,"x":{"y":["\u00e9"]}`) + "\n" + with(`"timestamp":1773943445123,"user_id":"é\n"`) + "\n"
	body := []byte(strings.Repeat(lines, 1000))
	allocations := testing.AllocsPerRun(10, func() {
		if n, err := Each(body, nil, func(ingest.Event) error { return nil }); n != 2000 {
			t.Fatal(n, err)
		}
	})
	if allocations > 5 {
		t.Errorf("%v allocations for 2,000 events", allocations)
	}
}

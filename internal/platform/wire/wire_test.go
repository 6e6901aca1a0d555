package wire

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
)

// times maps an input to its time, or to "" when it is refused.
var times = map[string]string{
	"2026-03-19T18:04:05Z":         "2026-03-19T18:04:05Z",
	"2026-03-19T23:34:05.25+05:30": "2026-03-19T18:04:05.25Z",
	"2026-03-19t18:04:05z":         "2026-03-19T18:04:05Z",
	"2026-03-19 14:04:05-04:00":    "2026-03-19T18:04:05Z",
	"2016-12-31T23:59:60Z":         "2016-12-31T23:59:59Z",
	"0001-01-01T00:00:00Z":         "0001-01-01T00:00:00.000000001Z",
	"1773943445":                   "2026-03-19T18:04:05Z",
	"1773943445.123":               "2026-03-19T18:04:05.123Z",
	"1.773943445e9":                "2026-03-19T18:04:05Z",
	"1773943445123":                "2026-03-19T18:04:05.123Z",
	"0":                            "1970-01-01T00:00:00Z",
	"-1.5":                         "1969-12-31T23:59:58.5Z",
	"":                             "",
	"now":                          "",
	"NaN":                          "",
	"0x10":                         "",
	"1e999":                        "",
	"2026-03-19":                   "",
	"2026-03-19T18:04:05":          "",
	"2026-03-19T18:04:05 02:00":    "",
	"2026-02-30T00:00:00Z":         "",
	"9999-12-31T23:59:59-01:00":    "",
	"1773943445123456":             "",
	"-99999999999999999999999":     "",
}

func TestParseTime(t *testing.T) {
	for in, want := range times {
		got, err := ParseTime(in)
		if want == "" && !errors.Is(err, fault.Invalid) || want != "" && (err != nil || got.Format(time.RFC3339Nano) != want) {
			t.Errorf("ParseTime(%q) = %v, %v; want %q", in, got, err, want)
		}
	}
}

func TestDurations(t *testing.T) {
	for in, want := range map[string]string{
		"30s": "30s", "90s": "1m30s", "5m": "5m", "60m": "1h", "1h30m": "90m", "1d": "24h", "1d12h": "36h", "168h": "7d", "7d": "7d",
		"": "", "5": "", "0": "", "0d": "", "d": "", "-1h": "", "1d-1h": "", "1.5d": "", "1w": "", "36501d": "", "36500d2500000h": "",
	} {
		got, err := ParseDuration(in)
		if want == "" && !errors.Is(err, fault.Invalid) || want != "" && (err != nil || FormatDuration(got) != want) {
			t.Errorf("ParseDuration(%q) = %v, %v; want %q", in, got, err, want)
		}
	}
}

func TestJSONValues(t *testing.T) {
	for in, want := range map[string]string{
		`{"ID":"007","At":1773943445}`:                                    `{"ID":"007","At":"2026-03-19T18:04:05Z"}`,
		`{"ID":12345678901234567890123,"At":"2026-03-19T19:04:05+01:00"}`: `{"ID":"12345678901234567890123","At":"2026-03-19T18:04:05Z"}`,
		`{"ID":"\ud83d\ude00\\ud83d","At":null}`:                          `{"ID":"😀\\ud83d"}`,
		`{"ID":null}`:                                                     `{"ID":""}`,
		`{"ID":1.3e18}`:                                                   "",
		`{"ID":true}`:                                                     "",
		`{"ID":"\ud83d"}`:                                                 "",
		`{"ID":"\ude00\ud83d"}`:                                           "",
		"{\"ID\":\"\xff\"}":                                               "",
		`{"At":[]}`:                                                       "",
	} {
		var v struct {
			ID ID
			At Time `json:",omitzero"`
		}
		err := json.Unmarshal([]byte(in), &v)
		got, _ := json.Marshal(v)
		if want == "" && !errors.Is(err, fault.Invalid) || want != "" && (err != nil || string(got) != want) {
			t.Errorf("%s gives %s, %v; want %s", in, got, err, want)
		}
	}
}

func FuzzValues(f *testing.F) {
	for in := range times {
		f.Add(in)
	}
	f.Add("1d12h")
	f.Add(`"\ud83d\u`)
	f.Fuzz(func(t *testing.T, in string) {
		if at, err := ParseTime(in); err == nil {
			if again, err := ParseTime(at.Format(time.RFC3339Nano)); err != nil || !again.Equal(at) || at.IsZero() {
				t.Errorf("%v reads back as %v, %v", at, again, err)
			}
		}
		if d, err := ParseDuration(in); err == nil {
			if again, err := ParseDuration(FormatDuration(d)); err != nil || again != d {
				t.Errorf("%v reads back as %v, %v", d, again, err)
			}
		}
		if written, _ := json.Marshal(in); CheckText(written) != nil {
			t.Errorf("%s is refused", written)
		}
		if err := CheckText([]byte(in)); err != nil && !errors.Is(err, fault.Invalid) {
			t.Errorf("error of no kind: %v", err)
		}
	})
}

package wire

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
)

// firstMillis is the least number that is read as milliseconds. As seconds it
// would be in the year 5138; as milliseconds it is in 1973.
const firstMillis = 1e11

// RFC 3339 can write the years 0 to 9999.
var (
	earliest = time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)
	tooLate  = time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)
)

// ParseTime reads RFC 3339 with any offset, or a number of Unix seconds or
// milliseconds, which may have a fraction. The result is in UTC, and is never
// the zero Time, which callers take for "not given".
func ParseTime(s string) (time.Time, error) {
	parse := parseUnix
	if len(s) > len(time.DateOnly) && s[4] == '-' {
		parse = parseRFC3339
	}
	t, ok := parse(s)
	switch {
	case !ok && strings.LastIndexByte(s, ' ') > len(time.DateOnly):
		return time.Time{}, fault.Invalid.New("%.40q is not an RFC 3339 time (in a URL, write + as %%2B)", s)
	case !ok:
		return time.Time{}, fault.Invalid.New("%.40q is not a time: use RFC 3339, such as 2026-03-19T18:04:05Z, or Unix seconds or milliseconds", s)
	case t.Before(earliest) || !t.Before(tooLate):
		return time.Time{}, fault.Invalid.New("%.40q is outside the years 0 to 9999: a number must be Unix seconds or milliseconds", s)
	case t.IsZero():
		t = t.Add(time.Nanosecond)
	}
	return t.UTC(), nil
}

func parseRFC3339(s string) (time.Time, bool) {
	t, err := time.ParseInLocation(time.RFC3339, s, time.UTC)
	if err == nil || len(s) <= len(time.DateTime) {
		return t, err == nil
	}
	// The RFC allows what package time does not: lower case, a space for the T, and a leap second.
	b := []byte(strings.Replace(s, "z", "Z", 1))
	if b[10] == 't' || b[10] == ' ' {
		b[10] = 'T'
	}
	if string(b[14:19]) == "59:60" {
		copy(b[17:], "59")
	}
	t, err = time.Parse(time.RFC3339, string(b))
	return t, err == nil
}

func parseUnix(s string) (time.Time, bool) {
	n, ok := parseNumber(s)
	if !ok {
		return time.Time{}, false
	}
	if math.Abs(n) >= firstMillis*1e4 {
		return tooLate, true
	}
	whole, fraction := math.Modf(n)
	if math.Abs(n) >= firstMillis {
		return time.UnixMilli(int64(whole)), true
	}
	return time.Unix(int64(whole), int64(math.Round(fraction*1e6))*1e3), true
}

// parseNumber reads decimals only, where strconv would also take NaN and hexadecimal.
func parseNumber(s string) (float64, bool) {
	var whole int64
	digits := len(s) > 0 && len(s) < 16
	for i := range len(s) {
		if c := s[i]; '0' <= c && c <= '9' {
			whole = whole*10 + int64(c-'0')
		} else if digits = false; strings.IndexByte("+-.eE", c) < 0 {
			return 0, false
		}
	}
	if digits {
		return float64(whole), true
	}
	n, err := strconv.ParseFloat(s, 64)
	return n, err == nil
}

// Time is a time in JSON. It reads a string or a number as ParseTime does, and
// null as the zero Time. It writes RFC 3339 in UTC.
type Time struct{ time.Time }

// UnmarshalJSON implements json.Unmarshaler.
func (t *Time) UnmarshalJSON(data []byte) (err error) {
	s := string(data)
	if s == "null" {
		return nil
	}
	if strings.HasPrefix(s, `"`) {
		if err := json.Unmarshal(data, &s); err != nil {
			return err
		}
	}
	t.Time, err = ParseTime(s)
	return err
}

// MarshalJSON implements json.Marshaler.
func (t Time) MarshalJSON() ([]byte, error) { return t.UTC().MarshalJSON() }

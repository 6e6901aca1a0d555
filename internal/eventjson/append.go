package eventjson

import (
	"strconv"
	"time"

	"github.com/trendline/trendline/trending"
)

// Append appends ev as one JSON object that Each reads back, leaving out the
// optional fields that are zero. Its strings must be valid UTF-8.
func Append(dst []byte, ev trending.Event) []byte {
	dst = appendString(append(dst, `{"item_id":`...), ev.Item)
	dst = appendString(append(dst, `,"type":`...), ev.Category)
	if !ev.Time.IsZero() {
		dst = append(ev.Time.UTC().AppendFormat(append(dst, `,"timestamp":"`...), time.RFC3339Nano), '"')
	}
	if ev.Count != 0 {
		dst = strconv.AppendInt(append(dst, `,"count":`...), ev.Count, 10)
	}
	if ev.UserID != "" {
		dst = appendString(append(dst, `,"user_id":`...), ev.UserID)
	}
	return append(dst, '}')
}

func appendString(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

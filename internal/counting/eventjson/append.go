package eventjson

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/wire"
)

// Append appends ev as one JSON object that Each reads back, leaving out the
// optional fields that are zero. Its strings must be valid UTF-8.
func Append(dst []byte, ev ingest.Event) []byte {
	dst = wire.AppendString(append(dst, `{"item_id":`...), ev.Item)
	dst = wire.AppendString(append(dst, `,"type":`...), ev.Category)
	if !ev.Time.IsZero() {
		dst = append(ev.Time.UTC().AppendFormat(append(dst, `,"timestamp":"`...), time.RFC3339Nano), '"')
	}
	if ev.Count != 0 {
		dst = strconv.AppendInt(append(dst, `,"count":`...), ev.Count, 10)
	}
	if ev.UserID != "" {
		dst = wire.AppendString(append(dst, `,"user_id":`...), ev.UserID)
	}
	for rest := ev.Fields; rest != ""; {
		var pair string
		pair, rest, _ = strings.Cut(rest, "&")
		name, value, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		value, _ = url.QueryUnescape(value)
		if !slices.Contains(fieldNames[:], name) {
			dst = wire.AppendString(append(wire.AppendString(append(dst, ','), name), ':'), value)
		}
	}
	return append(dst, '}')
}

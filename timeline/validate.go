package timeline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/internal/snowflake"
)

const (
	maxExternalIDBytes = 512
	maxKeyBytes        = 512
	maxTextBytes       = 16 << 10
	maxMetadataBytes   = 4 << 10
	maxMetadataDepth   = 64
	maxMedia           = 4
	maxMediaURLBytes   = 4 << 10
	maxMediaTypeBytes  = 128
	maxMediaAltBytes   = 8 << 10

	// clockAllowance is how far two clocks may differ and still both mean "now".
	clockAllowance = time.Minute
)

func checkText(field, text string, limit int) error {
	switch {
	case len(text) > limit:
		return fault.Invalid.New("%s is %d bytes long; the limit is %d", field, len(text), limit)
	case !utf8.ValidString(text):
		return fault.Invalid.New("%s is not valid UTF-8", field)
	case strings.IndexByte(text, 0) >= 0:
		return fault.Invalid.New("%s holds a NUL character", field)
	}
	return nil
}

func checkName(field, name string, limit int) error {
	if name == "" {
		return fault.Invalid.New("%s is required", field)
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return fault.Invalid.New("%s holds a control character", field)
	}
	return checkText(field, name, limit)
}

func checkUser(id string) error { return checkUserIn("user_id", id) }

func checkUserIn(field, id string) error {
	if id == "" {
		return fault.Invalid.New("%s is required", field)
	}
	if err := wire.CheckUserID(id); err != nil {
		return fault.At(err, "%s", field)
	}
	return nil
}

func checkTime(field string, t, now time.Time) error {
	if t.Before(snowflake.Epoch) || t.After(now.Add(clockAllowance)) {
		return fault.Invalid.New("%s must be between 2006 and now, not %s", field, t.UTC().Format(time.RFC3339))
	}
	return nil
}

func blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) })
}

// newRecord checks what every tweet must meet, and returns its stored form.
func newRecord(d Draft, retweet bool, now time.Time) (record, error) {
	media, mediaErr := encodeMedia(d.Media)
	metadata, metadataErr := encodeMetadata(d.Metadata)
	err := cmp.Or(checkUser(d.UserID), checkText("text", d.Text, maxTextBytes), mediaErr, metadataErr)
	if err == nil && d.ExternalID != "" {
		err = checkName("external_id", d.ExternalID, maxExternalIDBytes)
	}
	if err == nil && !d.CreatedAt.IsZero() {
		err = checkTime("created_at", d.CreatedAt, now)
	}
	if retweet {
		d.Text, media = "", ""
	} else if err == nil && media == "" && blank(d.Text) {
		err = fault.Invalid.New("text is blank and there is no media")
	}
	return record{user: d.UserID, text: d.Text, media: media, metadata: metadata, external: d.ExternalID}, err
}

func encodeMedia(media []Media) (string, error) {
	if len(media) == 0 {
		return "", nil
	}
	if len(media) > maxMedia {
		return "", fault.Invalid.New("media has %d entries; the limit is %d", len(media), maxMedia)
	}
	for i, m := range media {
		field := fmt.Sprintf("media[%d].", i)
		if err := cmp.Or(checkName(field+"url", m.URL, maxMediaURLBytes),
			checkText(field+"type", m.Type, maxMediaTypeBytes), checkText(field+"alt", m.Alt, maxMediaAltBytes)); err != nil {
			return "", err
		}
		if u, err := url.Parse(m.URL); err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
			return "", fault.Invalid.New("%surl must be an http or https URL", field)
		}
	}
	encoded, err := json.Marshal(media)
	return string(encoded), err
}

func encodeMetadata(raw json.RawMessage) (string, error) {
	if len(raw) == 0 {
		return "", nil
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, raw)
	text := compact.String()
	switch {
	case err == nil && (text == "null" || text == "{}"):
		return "", nil
	case err != nil || text[0] != '{':
		return "", fault.Invalid.New("metadata must be a JSON object")
	}
	if err := checkText("metadata", text, maxMetadataBytes); err != nil {
		return "", err
	}
	// Many parsers refuse deep nesting, and one such tweet would spoil whole pages.
	if depth(text) > maxMetadataDepth {
		return "", fault.Invalid.New("metadata is nested more than %d deep", maxMetadataDepth)
	}
	return text, nil
}

// depth returns how deeply valid JSON is nested.
func depth(text string) (deepest int) {
	level, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '{' || c == '['):
			level++
			deepest = max(deepest, level)
		case !quoted && (c == '}' || c == ']'):
			level--
		}
	}
	return deepest
}

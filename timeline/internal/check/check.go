package check

import (
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	// MaxTextBytes bounds a tweet's text, however its characters are counted.
	MaxTextBytes = 16 << 10
	// ClockAllowance is how far two clocks may differ and still both mean "now".
	ClockAllowance = time.Minute

	maxExternalIDBytes = 512
	maxURLBytes        = 4 << 10
	maxEmojiBytes      = 64
)

// Text accepts UTF-8 without NUL, of up to limit bytes.
func Text(field, text string, limit int) error {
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

// Name accepts what Text does, unless it is empty or holds a control character.
func Name(field, name string, limit int) error {
	if name == "" {
		return fault.Invalid.New("%s is required", field)
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return fault.Invalid.New("%s holds a control character", field)
	}
	return Text(field, name, limit)
}

// ExternalID accepts a caller's own name for a tweet.
func ExternalID(field, id string) error { return Name(field, id, maxExternalIDBytes) }

// User accepts a user id in the field user_id.
func User(id string) error { return UserIn("user_id", id) }

// UserIn accepts a user id in the named field.
func UserIn(field, id string) error {
	if id == "" {
		return fault.Invalid.New("%s is required", field)
	}
	if err := wire.CheckUserID(id); err != nil {
		return fault.At(err, "%s", field)
	}
	return nil
}

// Time accepts a time that a tweet id can hold, and that is not in the future.
func Time(field string, t, now time.Time) error {
	if t.Before(snowflake.Epoch) || t.After(now.Add(ClockAllowance)) {
		return fault.Invalid.New("%s must be between 2006 and now, not %s", field, t.UTC().Format(time.RFC3339))
	}
	return nil
}

// Blank reports whether text has nothing that a reader could see.
func Blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) })
}

// Reference reads a tweet id, or "ext:" and an external id.
func Reference(field, text string) (store.Reference, error) {
	if external, ok := strings.CutPrefix(text, "ext:"); ok {
		return store.Reference{External: external}, ExternalID(field, external)
	}
	if text == "" || strings.Trim(text, "0123456789") != "" || len(text) > 40 {
		return store.Reference{}, fault.Invalid.New("%s: %.40q is neither a tweet id nor ext: and an external id", field, text)
	}
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id == 0 {
		id = -1 // Well formed, but no tweet has it.
	}
	return store.Reference{ID: id}, nil
}

// URL accepts an http or https address.
func URL(field, text string) error {
	if err := Name(field, text, maxURLBytes); err != nil {
		return err
	}
	if u, err := url.Parse(text); err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return fault.Invalid.New("%s must be an http or https URL", field)
	}
	return nil
}

// Emoji accepts one emoji, or "".
func Emoji(text string) error {
	if err := Text("emoji", text, maxEmojiBytes); err != nil || text == "" {
		return err
	}
	// The range has room for emoji that are newer than Go's tables. The two marks make emoji of digits and arrows.
	pictorial := func(r rune) bool {
		return unicode.Is(unicode.So, r) || (r >= 0x1F000 && r < 0x1FB00) || r == '\u20E3' || r == '\uFE0F'
	}
	if uniseg.GraphemeClusterCount(text) != 1 || !strings.ContainsFunc(text, pictorial) {
		return fault.Invalid.New("emoji must be one emoji, not %q", text)
	}
	return nil
}

package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/cli/importer/dates"
)

// require makes the row bad if text, the value of the named field, is empty.
func (c *converter) require(name, text string) {
	if text == "" {
		c.fail(name, errors.New("is empty"))
	}
}

// readID reads a field that holds the id of a user, a group or a tweet.
func (c *converter) readID(name string, need need) string {
	v := c.value(name)
	// An export's ids are those that a server took, whatever they look like.
	if c.exported && v.Exact && v.Text != "" {
		return v.Text
	}
	id, err := idText(v)
	c.fail(name, err)
	return c.checkID(name, id, need)
}

// longIDs counts a field's ids of 17 digits or more. A spreadsheet keeps 15, and writes zeros for the rest.
type longIDs struct{ all, rounded int }

// checkID returns id, after it has looked for signs that the id was damaged. Damage cannot be proved, so the
// signs cause only warnings. The row is refused only if a required id is empty.
func (c *converter) checkID(name, id string, need need) string {
	if need == required {
		c.require(name, id)
	}
	if isErrorValue(id) || (len(id) <= 4 && slices.Contains([]string{"null", "NULL", "None", "NaN", "nan", "N/A", "n/a", "NA"}, id)) {
		c.note(c.in, fmt.Sprintf("warning: the %s %q looks like a missing value, but is taken as it is", name, id))
	}
	if ids := c.longIDs[name]; len(id) >= 17 && allDigits(id) {
		if ids.all++; strings.Trim(id[15:], "0") == "" {
			ids.rounded++
		}
		c.longIDs[name] = ids
	}
	return id
}

var clockOnly = regexp.MustCompile(`^\s*\d{1,2}:\d\d(?:[:.,\d]*)\s*(?:[A-Za-z.]*|[+-][\d:]+)\s*$`)

// timeText returns the row's time as the file has it, with the date and the time of day joined if they are in
// two columns. In a workbook the date is a whole number and the time of day is a fraction.
func (c *converter) timeText(name string) string {
	text := unlessNull(c.value(name))
	if !c.has(dateHalf) || !c.has(clockHalf) || c.binding[dateHalf] == c.binding[clockHalf] {
		return text
	}
	switch date, clock := unlessNull(c.value(dateHalf)), c.value(clockHalf).Text; {
	case clockOnly.MatchString(clock):
		return date + " " + clock
	case text == "" || (allDigits(date) && (clock == "0" || strings.HasPrefix(clock, "0."))):
		return date + strings.TrimPrefix(clock[:min(len(clock), len(text))], "0")
	}
	return text
}

// readTime returns the row's time, or the zero time if it has none. A time without a zone is read in the zone of
// --timezone, or else in that of the row's timezone column.
func (c *converter) readTime(name string, need need) time.Time {
	text := c.timeText(name)
	if text == "" {
		if c.undated++; need == required && c.timed {
			c.require(name, text)
		}
		return time.Time{}
	}
	if zone := unlessNull(c.value("timezone")); zone != "" && c.Zone == nil && !strings.Contains(strings.ToLower(c.columnOf(name)), "utc") {
		var err error
		if c.dates.Zone, err = dates.LoadZone(zone); err != nil {
			c.note(c.in, "warning: the column of time zones has values that name none; a time without a zone is then taken as UTC")
		}
		defer func() { c.dates.Zone = nil }()
	}
	t, err := c.dates.Parse(text)
	if err == nil && t.IsZero() {
		err = fmt.Errorf("%q is how programs write a time that was never set", text)
	}
	if c.fail(name, err); c.err == nil && !c.AsOf.IsZero() && t.After(c.AsOf) {
		c.err = Later
	}
	return t
}

// readFlag reads a field as a boolean.
func (c *converter) readFlag(name string) bool {
	set, err := isSet(c.value(name))
	c.fail(name, err)
	return set
}

// flaggedPrivate reports whether a column such as is_private is set, or one such as is_public is not.
func (c *converter) flaggedPrivate(private string) bool {
	return c.readFlag(private) || (c.has("public") && !c.readFlag("public"))
}

// readOneOf returns the one of known that a field's value matches, ignoring case and punctuation. It returns ""
// for an empty value, and also for an unknown one, which makes the row bad.
func (c *converter) readOneOf(name string, known ...string) string {
	text := trimmed(c.value(name))
	if at := slices.IndexFunc(known, func(word string) bool { return text != "" && sameName(word, text) }); at >= 0 {
		return known[at]
	} else if text != "" {
		c.fail(name, fmt.Errorf("%.40q is not one of %s", text, strings.Join(known, ", ")))
	}
	return ""
}

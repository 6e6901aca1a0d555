package importer

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trendline/trendline/internal/cli/importer/rowfile"
)

var (
	// scientific is what a spreadsheet makes of a long number. A bare 12e34 may be hexadecimal, and stays.
	scientific = regexp.MustCompile(`^\d(?:[.,]\d+[eE]\+?|[eE]\+)\d+$`)
	// longScientific is only the spelling that programs give a number of 12 digits or more.
	longScientific = regexp.MustCompile(`^\d(?:[.,]\d+)?[eE]\+(?:1[1-9]|[2-9]\d)$`)
	// asText is how spreadsheets are made to keep digits: ="007" and '007.
	asText     = regexp.MustCompile(`^(?:="(.*)"|'(\d+))$`)
	wholeFloat = regexp.MustCompile(`^(\d+)\.0+$`)
	thousands  = regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:[, \x{a0}\x{202f}']\d{3})+|(?:\.\d{3}){2,})$`)
	// quantity leaves out the plain spaces of phone numbers and the four parts of an IP address.
	quantity    = regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:[,\x{a0}\x{202f}']\d{3})+|(?:\.\d{3}){1,2})$`)
	pointGroups = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
	errorValues = []string{"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"}
)

// trimmed returns a value without surrounding spaces, and "" for a database's NULL or \N. An exact value is
// returned as it is.
func trimmed(v rowfile.Value) string {
	if v.Exact {
		return v.Text
	}
	text := strings.TrimSpace(v.Text)
	if text == "NULL" || text == `\N` {
		return ""
	}
	return text
}

// unlessNull returns a value without surrounding spaces, and "" for any common spelling of null, such as
// "None" or "n/a". It is for fields in which those cannot be real values, such as times and URLs.
func unlessNull(v rowfile.Value) string {
	text := strings.TrimSpace(v.Text)
	if len(text) <= 4 && slices.Contains([]string{"null", `\n`, "none", "nil", "nan", "nat", "n/a", "na", "-"}, strings.ToLower(text)) {
		return ""
	}
	return text
}

// itemText returns the text of an event's item, or an error if a spreadsheet has destroyed it. An exact value may
// also have come from a spreadsheet once, so the clearest kind of damage is refused there too.
func itemText(v rowfile.Value) (string, error) {
	text, lost := trimmed(v), scientific
	if v.Exact {
		lost = longScientific
	}
	switch {
	case text == "":
	case text[0] <= '9' && strings.ContainsAny(text, "eE") && lost.MatchString(text):
		return "", fmt.Errorf("%q has lost its digits, as spreadsheets do to long numbers; export the column again as text", text)
	case v.Exact:
	case isErrorValue(text):
		return "", fmt.Errorf("%q is a spreadsheet's error, not a value", text)
	case text[0] == '=' || text[0] == '\'':
		return asText.ReplaceAllString(text, "$1$2"), nil
	}
	return text, nil
}

func isErrorValue(text string) bool {
	return strings.HasPrefix(text, "#") && slices.Contains(errorValues, text)
}

// idText is like itemText, for the ids of users and tweets. Those must match between files, so it also
// undoes or refuses the formatting of numbers.
func idText(v rowfile.Value) (string, error) {
	text, err := itemText(v)
	if err != nil || v.Exact || text == "" || text[0] > '9' || allDigits(text) {
		return text, err
	}
	if text == "-" {
		return "", nil
	}
	if quantity.MatchString(text) {
		return "", fmt.Errorf("%q is formatted as a quantity; export the column again as text", text)
	}
	// pandas writes 17.0 for 17 in any column that has a gap.
	if m := wholeFloat.FindStringSubmatch(text); m != nil {
		if len(m[1]) > 15 {
			return "", fmt.Errorf("%q went through a floating-point number, which loses digits; export the column again as text", text)
		}
		return m[1], nil
	}
	return text, nil
}

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// wholeNumber reads a count.
func wholeNumber(text string) (int64, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, nil
	}
	if pointGroups.MatchString(text) {
		return 0, fmt.Errorf("%q could have a decimal point or a thousands point; write whole numbers as digits alone", text)
	}
	digits := text
	if thousands.MatchString(text) {
		digits = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), "")
	}
	f, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	if err != nil || f != math.Trunc(f) || math.Abs(f) > 1<<53 {
		return 0, fmt.Errorf("%.40q is not a whole number", text)
	}
	return int64(f), nil
}

// isSet reads a flag, or a column such as deleted_at that is set by having a value.
func isSet(v rowfile.Value) (bool, error) {
	switch text := strings.ToLower(unlessNull(v)); {
	case slices.Contains([]string{"", "0", "0.0", "f", "false", "n", "no"}, text), strings.HasPrefix(text, "0000-00-00"), strings.HasPrefix(text, "0001-01-01"):
		return false, nil
	case slices.Contains([]string{"t", "true", "y", "yes"}, text), strings.ContainsAny(text, "123456789"):
		return true, nil
	}
	return false, errors.New(strconv.Quote(v.Text) + " is neither true, false nor a time")
}

package dates

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Order is the order of a date written in numbers with the year not first.
type Order string

// The orders. YMD matters only with two-digit years.
const (
	DMY Order = "dmy"
	MDY Order = "mdy"
	YMD Order = "ymd"
)

// OrderError reports a date whose order is not known, or is against that of others.
type OrderError struct {
	Value, Against string // Against is the value that showed another order, if any.
	ShortYear      bool   // The year could be first, too.
}

func (e *OrderError) Error() string {
	if e.ShortYear {
		return fmt.Sprintf("%q could have the day, the month or the year first; say which with --date-order dmy, mdy or ymd", e.Value)
	} else if e.Against != "" {
		return fmt.Sprintf("%q and %q have day and month in different orders; say which is right with --date-order dmy or --date-order mdy", e.Value, e.Against)
	}
	return fmt.Sprintf("%q could have the day or the month first; say which with --date-order dmy or --date-order mdy", e.Value)
}

var (
	errForm = errors.New("is not a time; write it like 2024-03-25T18:04:05Z")

	layouts = []string{time.RFC3339, "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05", time.RubyDate, "02/Jan/2006:15:04:05 -0700"}
	names   = strings.Fields("JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY")

	number      = regexp.MustCompile(`^(\d+)(?:[.,](\d+))?(?:[eE]\+?(\d\d?))?$`)
	noise       = regexp.MustCompile(`\(.*\)$|\[\D*\]$|(/\d{4}):`) // a closing comment, or an access log's colon after the year
	compact     = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)`)
	aroundClock = regexp.MustCompile(`^(.*?)(?:T?(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: *([AP])\.?M\b\.?)? *((?:UTC|GMT)?[+-]\d\d?:?(?:\d\d)?\b)?(.*))?$`)
	numericDate = regexp.MustCompile(`^\PL*\d[^\pL\d]+\d+[^\pL\d]+\d\PL*$`)
	words       = regexp.MustCompile(`\d+(?:(?:ST|ND|RD|TH)\b)?|[A-Z]+|[^[:ascii:]年月日년월일]`)
)

// Parser reads the times of one file.
type Parser struct {
	Zone       *time.Location // of times that name none; nil is UTC
	Order      Order          // given, or learnt from the first value that allows one reading only
	Repeated   int            // counts times in the hour that Zone's clocks repeat; the first is taken
	learntFrom string
}

// Parse reads one value.
func (p *Parser) Parse(value string) (time.Time, error) {
	t, err := p.parse(strings.TrimSpace(value))
	if _, isOrder := errors.AsType[*OrderError](err); err != nil && !isOrder {
		return t, fmt.Errorf("%.60q %w", value, err)
	}
	return t.UTC(), err
}

func (p *Parser) parse(value string) (time.Time, error) {
	text := strings.Trim(value, "[]")
	if len(text) >= 19 && text[4] == '-' {
		text = text[:10] + "T" + text[11:]
	} else if m := number.FindStringSubmatch(value); m != nil {
		return p.parseNumber(m[1], m[2], atoi(m[3]))
	}
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil && strings.Contains(layout, "07") {
			return t, nil
		} else if err == nil { // The layout has no offset.
			return p.inZone(t, "")
		}
	}
	return p.parseText(value)
}

// parseNumber reads a time that is written as a number: a spreadsheet's serial day, a compact date such as
// 20240325, or Unix time in any unit. The count of digits tells them apart, since from 1973 to 2100 no two of
// these forms can be confused.
func (p *Parser) parseNumber(whole, fraction string, exponent int) (time.Time, error) {
	digits, n := whole+fraction+strings.Repeat("0", exponent), len(whole)+exponent
	switch {
	case exponent > 0 && len(whole+fraction) < 9:
		return time.Time{}, errors.New("was rounded by a spreadsheet; export the column again as text")
	case n == 5 && digits[:n] > "25569" && digits[:n] < "73051": // a spreadsheet's serial day, good to a second
		return p.inZone(time.Date(1899, 12, 30+atoi(digits[:n]), 0, 0, 0, 0, time.UTC).Add(nanos(digits[n:])*86400).Round(time.Second), "")
	case n == 8 || n == 14 || (n == 12 && digits[:2] == "20"):
		if wall, err := time.Parse("20060102150405"[:n], digits[:n]); err == nil {
			return p.inZone(wall, "")
		}
	case slices.Contains([]int{9, 10, 12, 13, 16, 19}, n): // Unix seconds have 9 or 10 digits, and each finer unit 3 more.
		return time.Unix(int64(atoi(digits[:9+n%3])), 0).Add(nanos(digits[9+n%3:])), nil
	}
	return time.Time{}, errForm
}

// parseText cuts out the clock and its offset, wherever they stand, and reads the words around them.
func (p *Parser) parseText(value string) (time.Time, error) {
	text := noise.ReplaceAllString(strings.Join(strings.Fields(strings.ToUpper(value)), " "), "$1 ")
	m := aroundClock.FindStringSubmatch(compact.ReplaceAllString(text, "$1-$2-$3 $4:$5:$6"))
	before, zone, after := m[1], fixedZone(m[7]), m[8]
	hour, minute, second, fraction, half := atoi(m[2]), atoi(m[3]), atoi(m[4]), nanos(m[5]), m[6]
	if half != "" && hour <= 12 {
		if hour %= 12; half == "P" {
			hour += 12
		}
	}
	clock := time.Duration(hour*3600+minute*60+second) * time.Second
	switch {
	case minute > 59 || second > 60 || clock > 24*time.Hour || (half == "A" && hour > 12):
		return time.Time{}, errors.New("is not a time of day")
	case m[7] != "" && zone == nil:
		return time.Time{}, errors.New("has an impossible offset from UTC")
	case zone != nil && numericDate.MatchString(before): // Go repeats the zone, and may add its monotonic clock.
		after = ""
	}
	numbers, month, abbreviation := []string{}, 0, ""
	for _, word := range words.FindAllString(before+" "+after, -1) {
		switch name := 1 + slices.IndexFunc(names, func(name string) bool { return len(word) >= 3 && strings.HasPrefix(name, word) }); {
		case word[0] <= '9':
			numbers = append(numbers, strings.TrimRight(word, "STNDRH"))
		case name >= 1 && name <= 12 && month == 0:
			month = name
		case name > 12, word == "AT", word == "OF", abbreviations[word] != "":
			zone = cmp.Or(zone, fixedZone(word))
		case len(word) >= 3 && len(word) <= 5 && strings.HasSuffix(word, "T"):
			abbreviation = word
		default:
			return time.Time{}, errForm
		}
	}
	year, month, day, err := p.date(numbers, month, value)
	if len(year) == 2 { // These run from 1970 to 2069.
		year = strconv.Itoa(1970 + (atoi(year)+30)%100)
	}
	date, invalid := time.ParseInLocation("2006 1 2", fmt.Sprintf("%s %d %d", year, month, day), cmp.Or(zone, time.UTC))
	if err != nil || invalid != nil {
		return date, cmp.Or(err, errors.New("is not a date of the calendar"))
	} else if zone == nil {
		return p.inZone(date.Add(clock+fraction), abbreviation)
	}
	return date.Add(clock + fraction), nil
}

// date decides which of the numbers n are the year, the month and the day. named is the month if the value
// has it as a word, and otherwise 0.
func (p *Parser) date(n []string, named int, value string) (year string, month, day int, err error) {
	switch {
	case named > 0 && len(n) == 2 && len(n[0]) == 4:
		return n[0], named, atoi(n[1]), nil
	case named > 0 && len(n) == 2:
		return n[1], named, atoi(n[0]), nil
	case named == 0 && len(n) == 3 && (len(n[0]) == 4 || (p.Order == YMD && len(n[2]) <= 2)):
		return n[0], atoi(n[1]), atoi(n[2]), nil
	case named > 0 || len(n) != 3 || (len(n[2]) != 2 && len(n[2]) != 4):
		return "", 0, 0, errForm
	case len(n[2]) == 2 && strings.Contains(value, n[0]+"-"+n[1]) && (p.Order == "" || p.learntFrom != ""):
		return "", 0, 0, &OrderError{Value: value, ShortYear: true} // With dashes, 24-03-25 is as often written year first.
	}
	first, second, order := atoi(n[0]), atoi(n[1]), p.Order
	if first > 12 && first <= 31 && second >= 1 && second <= 12 {
		order = DMY
	} else if second > 12 && second <= 31 && first >= 1 && first <= 12 {
		order = MDY
	}
	if p.Order == "" && order != "" {
		p.Order, p.learntFrom = order, strings.Clone(value)
	}
	switch {
	case order != p.Order && p.learntFrom == "":
		return "", 0, 0, errors.New("is not in the order " + string(p.Order))
	case order == p.Order && order == DMY:
		return n[2], second, first, nil
	case order == p.Order && (order == MDY || first == second || max(first, second) > 12):
		return n[2], first, second, nil
	}
	return "", 0, 0, &OrderError{Value: value, Against: p.learntFrom}
}

// atoi reads digits that a pattern has matched. The empty string gives 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// nanos reads the digits after a decimal point as a part of a second.
func nanos(fraction string) time.Duration { return time.Duration(atoi((fraction + "000000000")[:9])) }

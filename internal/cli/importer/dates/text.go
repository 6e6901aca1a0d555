package dates

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
)

var (
	// apache has a colon between the year and the hour: 10/Oct/2024:13:55:36.
	apache  = regexp.MustCompile(`(/\d{4}):`)
	compact = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)`)
	clock   = regexp.MustCompile(`T?(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:\s*([AP])\.?M\b\.?)?`)
	offset  = regexp.MustCompile(`(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?\b`)
	comment = regexp.MustCompile(`\(.*\)$|\[[^\d]*\]$`)
	part    = regexp.MustCompile(`(\d+)(?:(?:ST|ND|RD|TH)\b)?|[A-Z]+`)
)

// zoneHours holds the abbreviations that mean one thing everywhere.
var zoneHours = map[string]int{
	"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3,
	"JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}

// dateParts holds the parts of a date and time that parseParts found in a text.
type dateParts struct {
	clock    time.Duration
	zone     *time.Location
	zoneName string // one that only --timezone can explain, such as CST or IST
	month    int    // when given by name
	numbers  []string
}

func (p *Parser) parseText(value string) (time.Time, error) {
	r, err := parseParts(value)
	if err != nil {
		return time.Time{}, err
	}
	year, month, day, err := p.date(r, value)
	if err != nil {
		return time.Time{}, err
	}
	wall := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if wall.Day() != day || int(wall.Month()) != month {
		return wall, errors.New("is not a date of the calendar")
	}
	if wall = wall.Add(r.clock); r.zone != nil {
		_, seconds := wall.In(r.zone).Zone()
		return wall.Add(-time.Duration(seconds) * time.Second), nil
	}
	if r.zoneName == "" {
		t, err := p.local(wall)
		if err != nil && r.clock == 0 { // Where clocks go forward at midnight, that day starts at one.
			return p.local(wall.Add(time.Hour))
		}
		return t, err
	}
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		if name, seconds := wall.Add(near).In(p.zone()).Zone(); name == r.zoneName {
			return wall.Add(-time.Duration(seconds) * time.Second), nil
		}
	}
	return wall, fmt.Errorf("does not say which %s it means; %w", r.zoneName, ErrZone)
}

func parseParts(value string) (r dateParts, err error) {
	text := strings.Join(strings.Fields(strings.ToUpper(value)), " ")
	text = comment.ReplaceAllString(text, "")
	text = compact.ReplaceAllString(apache.ReplaceAllString(text, "$1 "), "$1-$2-$3 $4:$5:$6")
	if at := clock.FindStringIndex(text); at != nil {
		if r.clock, err = timeOfDay(clock.FindStringSubmatch(text)); err != nil {
			return r, err
		}
		after := strings.TrimLeft(text[at[1]:], " ")
		if m := offset.FindStringSubmatch(after); m != nil && strings.HasPrefix(after, m[0]) {
			if r.zone, err = offsetZone(m); err != nil {
				return r, err
			}
			// Go repeats the zone, by name or number, and may add its monotonic clock.
			if after = after[len(m[0]):]; len(words(text[:at[0]])) > 2 && !strings.ContainsFunc(text[:at[0]], unicode.IsLetter) {
				after = ""
			}
		}
		text = text[:at[0]] + " " + after
	}
	for _, word := range words(text) {
		hours, isZone := zoneHours[word]
		switch month := monthNamed(word); {
		case word[0] <= '9':
			r.numbers = append(r.numbers, word)
		case month > 0 && r.month == 0:
			r.month = month
		case isZone && r.zone == nil:
			r.zone = time.FixedZone(word, hours*3600)
		case isZone, isWeekday(word), word == "AT", word == "OF":
		case len(word) >= 3 && len(word) <= 5 && word[len(word)-1] == 'T':
			r.zoneName = word
		default:
			return r, errForm
		}
	}
	// Such a letter may say "afternoon", or name a month.
	if strings.ContainsFunc(text, func(c rune) bool { return c > unicode.MaxASCII && !strings.ContainsRune("年月日년월일", c) }) {
		return r, errForm
	}
	return r, nil
}

func words(text string) []string {
	var found []string
	for _, m := range part.FindAllStringSubmatch(text, -1) {
		if m[1] != "" {
			m[0] = m[1]
		}
		found = append(found, m[0])
	}
	return found
}

func timeOfDay(m []string) (time.Duration, error) {
	hour, minute, second := atoi(m[1]), atoi(m[2]), atoi(m[3])
	if m[5] != "" && hour <= 12 {
		if hour %= 12; m[5] == "P" {
			hour += 12
		}
	} else if m[5] == "A" {
		return 0, errForm
	}
	if minute > 59 || second > 60 || hour*3600+minute*60+second > 24*3600 {
		return 0, errors.New("is not a time of day")
	}
	return time.Duration(hour*3600+minute*60+second)*time.Second + time.Duration(nanos(m[4])), nil
}

func offsetZone(m []string) (*time.Location, error) {
	hours, minutes := atoi(m[2]), atoi(m[3])
	if hours > 14 || minutes > 59 {
		return nil, errors.New("has an impossible offset from UTC")
	}
	return time.FixedZone(m[0], atoi(m[1]+"1")*(hours*3600+minutes*60)), nil
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToUpper(month.String()), word) {
			return int(month)
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToUpper(day.String()), word) {
			return true
		}
	}
	return false
}

package dates

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // --timezone must work on a machine without zone files
)

// Order is the order of a date written in numbers with the year not first.
type Order string

// The orders. YMD matters only with two-digit years.
const (
	DMY Order = "dmy"
	MDY Order = "mdy"
	YMD Order = "ymd"
)

// ErrZone reports an abbreviation that stands for several time zones.
var ErrZone = errors.New("name the place with --timezone, as in America/Chicago")

// OrderError reports a date whose order is not known, or is against that of others.
type OrderError struct {
	Value     string
	Against   string // the value that showed another order, if any
	ShortYear bool   // the year could be first, too
}

func (e *OrderError) Error() string {
	if e.ShortYear {
		return fmt.Sprintf("%q could have the day, the month or the year first; say which with --date-order dmy, mdy or ymd", e.Value)
	}
	if e.Against != "" {
		return fmt.Sprintf("%q and %q have day and month in different orders; say which is right with --date-order dmy or --date-order mdy", e.Value, e.Against)
	}
	return fmt.Sprintf("%q could have the day or the month first; say which with --date-order dmy or --date-order mdy", e.Value)
}

var errForm = errors.New("is not a time; write it like 2024-03-25T18:04:05Z")

// Parser reads the times of one file.
type Parser struct {
	Zone  *time.Location // of times that name none; nil is UTC
	Order Order          // given, or learnt from a value
	// Repeated counts times in the hour that Zone's clocks go through twice. The first is taken.
	Repeated int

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
	// RFC 3339 and PostgreSQL's forms are most of all input, and need no search.
	if len(value) >= 19 && value[4] == '-' {
		iso := value[:10] + "T" + value[11:]
		for _, zone := range []string{"", ":00", "Z"} {
			if t, err := time.Parse(time.RFC3339, iso+zone); err == nil && (zone != "Z" || p.zone() == time.UTC) {
				return t, nil
			}
		}
	}
	if len(value) > 100 {
		return time.Time{}, errForm
	}
	if m := number.FindStringSubmatch(value); m != nil {
		return p.parseNumber(m[1], m[2], m[3])
	}
	return p.parseText(value)
}

func (p *Parser) zone() *time.Location {
	if p.Zone == nil {
		return time.UTC
	}
	return p.Zone
}

// local places a reading of the wall clock, held as if in UTC, in the parser's zone.
func (p *Parser) local(wall time.Time) (time.Time, error) {
	var found []time.Time
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := wall.Add(near).In(p.zone()).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second)
		if _, actual := t.In(p.zone()).Zone(); actual == offset {
			found = append(found, t)
		}
	}
	if len(found) == 0 {
		return wall, fmt.Errorf("does not exist in %s, whose clocks went forward then; check --timezone", p.zone())
	}
	if !found[0].Equal(found[len(found)-1]) {
		p.Repeated++
	}
	return found[0], nil
}

// LoadZone reads a zone's name, such as Europe/Paris, or an offset, such as +05:30.
func LoadZone(name string) (*time.Location, error) {
	if m := offset.FindStringSubmatch(strings.ToUpper(name)); m != nil && m[0] == strings.ToUpper(name) {
		return offsetZone(m)
	}
	if strings.EqualFold(name, "utc") {
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("%q is not a time zone; give one like Europe/Paris, +05:30 or Local", name)
	}
	return zone, nil
}

// atoi reads digits that a pattern has matched. None are 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// nanos reads the digits after a decimal point as billionths.
func nanos(fraction string) int { return atoi((fraction + "000000000")[:9]) }

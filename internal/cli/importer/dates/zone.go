package dates

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // --timezone must work on a machine without zone files
)

var (
	// ErrZone reports an abbreviation that stands for several time zones.
	ErrZone = errors.New("name the place with --timezone, as in America/Chicago, or give its offset")

	abbreviations = map[string]string{"Z": "+0", "UT": "+0", "UTC": "+0", "GMT": "+0", "WET": "+0", "WEST": "+1", "CET": "+1", "CEST": "+2", "EET": "+2", "EEST": "+3", "MSK": "+3",
		"JST": "+9", "KST": "+9", "AEST": "+10", "AEDT": "+11", "EST": "-5", "EDT": "-4", "CDT": "-5", "MST": "-7", "MDT": "-6", "PST": "-8", "PDT": "-7"}
	zones  sync.Map // LoadZone's results, by name
	offset = regexp.MustCompile(`^(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?$`)
)

// LoadZone reads a place (Europe/Paris), an offset (+05:30) or an unambiguous abbreviation (PDT), and caches it.
func LoadZone(name string) (*time.Location, error) {
	if zone, cached := zones.Load(name); cached {
		return zone.(*time.Location), nil
	}
	place, _ := time.LoadLocation(name)
	if zone := cmp.Or(place, fixedZone(strings.ToUpper(strings.Clone(name)))); zone != nil {
		zones.Store(strings.Clone(name), zone)
		return zone, nil
	}
	return nil, fmt.Errorf("%q is not a time zone; give one like Europe/Paris, +05:30 or Local", name)
}

// fixedZone reads an offset or an unambiguous abbreviation. It returns nil for anything else.
func fixedZone(name string) *time.Location {
	m := offset.FindStringSubmatch(cmp.Or(abbreviations[name], name))
	if m == nil || atoi(m[2]) > 14 || atoi(m[3]) > 59 {
		return nil
	}
	return time.FixedZone(name, atoi(m[1]+"1")*(atoi(m[2])*3600+atoi(m[3])*60))
}

// inZone places a wall-clock time, held as if in UTC, in p.Zone, which must explain the abbreviation if there
// is one. Unlike time.ParseInLocation, it reports the hours that clocks skip or repeat.
func (p *Parser) inZone(wall time.Time, abbreviation string) (time.Time, error) {
	zone, found := cmp.Or(p.Zone, time.UTC), make([]time.Time, 0, 2)
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		name, seconds := wall.Add(near).In(zone).Zone()
		if t := wall.Add(-time.Duration(seconds) * time.Second); name == abbreviation {
			return t, nil
		} else if _, actual := t.In(zone).Zone(); actual == seconds {
			found = append(found, t)
		}
	}
	switch {
	case abbreviation != "" && !offset.MatchString(zone.String()):
		return wall, fmt.Errorf("does not say which %s it means; %w", abbreviation, ErrZone)
	case len(found) == 0 && wall.Equal(wall.Truncate(24*time.Hour)): // A day whose midnight is skipped starts at one.
		return p.inZone(wall.Add(time.Hour), "")
	case len(found) == 0:
		return wall, fmt.Errorf("does not exist in %s, whose clocks went forward then; check --timezone", zone)
	case !found[0].Equal(found[len(found)-1]):
		p.Repeated++
	}
	return found[0], nil
}

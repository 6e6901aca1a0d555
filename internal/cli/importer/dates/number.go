package dates

import (
	"errors"
	"regexp"
	"time"
)

var number = regexp.MustCompile(`^(\d+)(?:[.,](\d+))?(?:[eE]\+?(\d{1,2}))?$`)

// serialEpoch is day 0 of Excel, LibreOffice and Google Sheets.
var serialEpoch = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)

// parseNumber tells the unit by the number of digits. For dates from 1973 to
// 2100, no two forms have the same.
func (p *Parser) parseNumber(whole, fraction, exponent string) (time.Time, error) {
	if shift := atoi(exponent); shift > 0 {
		if len(whole+fraction) < 9 {
			return time.Time{}, errors.New("was rounded by a spreadsheet; export the column again as text")
		}
		for len(fraction) < shift {
			fraction += "0"
		}
		whole, fraction = whole+fraction[:shift], fraction[shift:]
	}
	switch n := len(whole); {
	case n == 5 && atoi(whole) > 25569 && atoi(whole) < 73051:
		wall := serialEpoch.AddDate(0, 0, atoi(whole)).Add(time.Duration(nanos(fraction)) * 86400)
		// A serial day rarely has the digits for less than a second.
		return p.local(wall.Round(time.Second))
	case n == 8 || n == 14 || (n == 12 && whole[:2] == "20"):
		wall, err := time.Parse("20060102150405"[:n], whole)
		if err != nil {
			return wall, errForm
		}
		return p.local(wall)
	case n == 9 || n == 10:
		return time.Unix(int64(atoi(whole)), int64(nanos(fraction))), nil
	case n == 12 || n == 13 || n == 16 || n == 19:
		seconds := min(n-3, 10)
		return time.Unix(int64(atoi(whole[:seconds])), int64(nanos(whole[seconds:]+fraction))), nil
	}
	return time.Time{}, errForm
}

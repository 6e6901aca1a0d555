package dates

import (
	"errors"
	"strings"
)

// date decides which of a text's numbers are the year, the month and the day.
func (p *Parser) date(r dateParts, value string) (year, month, day int, err error) {
	n := r.numbers
	switch {
	case r.month > 0 && len(n) == 2 && len(n[0]) == 4:
		return atoi(n[0]), r.month, atoi(n[1]), nil
	case r.month > 0 && len(n) == 2:
		year, err = fullYear(n[1])
		return year, r.month, atoi(n[0]), err
	case r.month > 0 || len(n) != 3:
		return 0, 0, 0, errForm
	case len(n[0]) == 4 || (p.Order == YMD && len(n[2]) <= 2):
		year, err = fullYear(n[0])
		return year, atoi(n[1]), atoi(n[2]), err
	case len(n[2]) == 2 && strings.Contains(value, n[0]+"-"+n[1]) && (p.Order == "" || p.learntFrom != ""):
		// With dashes, 24-03-25 is as often written year first.
		return 0, 0, 0, &OrderError{Value: value, ShortYear: true}
	}
	if year, err = fullYear(n[2]); err != nil {
		return 0, 0, 0, err
	}
	first, second := atoi(n[0]), atoi(n[1])
	if err := p.learn(first, second, value); err != nil {
		return 0, 0, 0, err
	}
	switch {
	case p.Order == DMY:
		return year, second, first, nil
	case p.Order == MDY || first == second || first > 12 || second > 12: // the last two are in no calendar
		return year, first, second, nil
	}
	return 0, 0, 0, &OrderError{Value: value}
}

// learn takes the order from a date that allows only one.
func (p *Parser) learn(first, second int, value string) error {
	if min(first, second) < 1 || min(first, second) > 12 || max(first, second) <= 12 || max(first, second) > 31 {
		return nil
	}
	shown := MDY
	if first > 12 {
		shown = DMY
	}
	switch {
	case p.Order == "":
		p.Order, p.learntFrom = shown, strings.Clone(value)
	case p.Order != shown && p.learntFrom != "":
		return &OrderError{Value: value, Against: p.learntFrom}
	case p.Order != shown:
		return errors.New("is not in the order " + string(p.Order))
	}
	return nil
}

func fullYear(digits string) (int, error) {
	switch year := atoi(digits); {
	case len(digits) == 4:
		return year, nil
	case len(digits) != 2:
		return 0, errForm
	case year < 70:
		return 2000 + year, nil
	default:
		return 1900 + year, nil
	}
}

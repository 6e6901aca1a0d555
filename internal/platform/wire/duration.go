package wire

import (
	"strconv"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	day     = 24 * time.Hour
	maxDays = 36500
)

// ParseDuration reads a positive duration such as 90s, 5m, 1h30m, 7d or 1d12h.
func ParseDuration(s string) (time.Duration, error) {
	days, rest, found := strings.Cut(s, "d")
	if !found {
		days, rest = "0", s
	} else if rest == "" {
		rest = "0"
	}
	n, daysErr := strconv.ParseUint(days, 10, 16)
	d, restErr := time.ParseDuration(rest)
	if daysErr != nil || restErr != nil || d < 0 || n == 0 && d == 0 {
		return 0, fault.Invalid.New("%.40q is not a duration such as 5m, 1h or 7d", s)
	}
	if n > maxDays || d > time.Duration(maxDays-n)*day {
		return 0, fault.Invalid.New("%.40q is longer than %dd", s, maxDays)
	}
	return time.Duration(n)*day + d, nil
}

// FormatDuration writes d in the largest unit that divides it. One day is 24h.
func FormatDuration(d time.Duration) string {
	in := func(unit time.Duration, name string) string { return strconv.FormatInt(int64(d/unit), 10) + name }
	switch {
	case d < time.Minute || d%time.Minute != 0:
		return d.String()
	case d > day && d%day == 0:
		return in(day, "d")
	case d%time.Hour == 0:
		return in(time.Hour, "h")
	}
	return in(time.Minute, "m")
}

package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-redis/redis_rate/v10"

	"github.com/trendline/trendline/internal/platform/wire"
)

// Duration is a length of time that may be written in days.
type Duration time.Duration

// UnmarshalText reads 30m, 24h or 90d.
func (d *Duration) UnmarshalText(text []byte) error {
	v, err := wire.ParseDuration(string(text))
	*d = Duration(v)
	return err
}

// Rate is a rate limit. The zero value is no limit.
type Rate redis_rate.Limit

// UnmarshalText reads "600/1m" or "off".
func (r *Rate) UnmarshalText(text []byte) error {
	if string(text) == "off" {
		*r = Rate{}
		return nil
	}
	count, per, _ := strings.Cut(string(text), "/")
	n, countErr := strconv.Atoi(count)
	period, periodErr := wire.ParseDuration(per)
	if countErr != nil || periodErr != nil || n < 1 || period < time.Second {
		return fmt.Errorf("%q is not a rate: write requests/duration, such as 600/1m, or off", text)
	}
	*r = Rate{Rate: n, Burst: n, Period: period}
	return nil
}

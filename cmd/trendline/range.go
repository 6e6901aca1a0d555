package main

import (
	"net/url"
	"strconv"
	"time"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/trending"
)

// rangeFlags say what top and recount rank.
type rangeFlags struct {
	Category string            `short:"c" aliases:"type" default:"hashtag" help:"What to rank: hashtag, retweet, tweet:link, tweet:phrase, tweet:like, or a type of your events."`
	K        int               `short:"k" default:"10" help:"How many items, up to 2000."`
	Window   config.Duration   `short:"w" placeholder:"1h" help:"How far back, such as 5m or 7d; for an exact count, any length."`
	Start    timeFlag          `placeholder:"TIME" help:"Instead of a window: from this time, in RFC 3339 or Unix seconds, or this day in UTC."`
	End      timeFlag          `placeholder:"TIME" help:"Up to this time, or the start of this day."`
	HalfLife config.Duration   `placeholder:"DURATION" help:"For decay: the age at which an event weighs half."`
	Scope    map[string]string `mapsep:"none" placeholder:"FIELD=VALUE" help:"Only the events with this value of a field; may be repeated."`
}

func (f *rangeFlags) query(by string) trending.Query {
	return trending.Query{Category: f.Category, K: f.K, Window: time.Duration(f.Window), Start: time.Time(f.Start), End: time.Time(f.End),
		By: trending.Ranking(by), HalfLife: time.Duration(f.HalfLife), Scope: trending.Scope(f.Scope)}
}

// params returns the same query as the method query does, as the API's URL parameters.
func (f *rangeFlags) params(by string) url.Values {
	params := url.Values{"category": {f.Category}, "k": {strconv.Itoa(f.K)}, "by": {by}}
	for name, d := range map[string]config.Duration{"window": f.Window, "half_life": f.HalfLife} {
		if d != 0 {
			params.Set(name, wire.FormatDuration(time.Duration(d)))
		}
	}
	for name, t := range map[string]time.Time{"start": time.Time(f.Start), "end": time.Time(f.End)} {
		if !t.IsZero() {
			params.Set(name, t.Format(time.RFC3339Nano))
		}
	}
	for field, value := range f.Scope {
		params.Set("scope["+field+"]", value)
	}
	return params
}

// timeFlag is a time as the API takes it, or a day.
type timeFlag time.Time

func (t *timeFlag) UnmarshalText(text []byte) error {
	v, err := time.Parse(time.DateOnly, string(text))
	if err != nil {
		v, err = wire.ParseTime(string(text))
	}
	*t = timeFlag(v)
	return err
}

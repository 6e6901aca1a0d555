package demo

import (
	"fmt"
	"math/rand/v2"
	"time"
)

type event struct {
	Category string `json:"type"`
	Item     string `json:"item_id"`
	Unix     int64  `json:"timestamp"`
	Count    int    `json:"count,omitempty"`
	UserID   string `json:"user_id,omitempty"`

	Country    string `json:"country,omitempty"`
	Department string `json:"department,omitempty"`
}

const (
	visitors = 1_000_000
	// countPerVisitor keeps a week of events with users small enough to send in
	// seconds.
	countPerVisitor = 4
	visitsPerMinute = 600

	spamTag       = "#FreeAcorns"
	spammers      = 3
	spamPerMinute = 27.0
)

// An eventGenerator makes up the events of every category.
type eventGenerator struct {
	random     *rand.Rand
	firstBurst time.Time
}

// during returns the events of a span, all stamped at its middle.
func (c *eventGenerator) during(start time.Time, span time.Duration) []event {
	var events []event
	at := start.Add(span / 2)
	since := at.Sub(c.firstBurst)
	for _, cat := range categories {
		add := func(item string, perMinute float64) {
			total := perMinute * span.Minutes() * (0.88 + 0.24*c.random.Float64())
			e := event{Category: cat.name, Item: item, Unix: at.Unix(), Department: departments[item]}
			if cat.scopes == nil {
				events = c.share(events, e, total, cat.people)
				return
			}
			for _, e.Country = range countries {
				events = c.share(events, e, total*countryShare(item, e.Country), cat.people)
			}
		}
		for place, item := range cat.items {
			// The mean over the span, or an hour would take the wave's value at one instant.
			var sum, samples float64
			for t := start; t.Before(start.Add(span)); t = t.Add(time.Minute) {
				sum, samples = sum+cat.usual(place, t), samples+1
			}
			add(item, sum/samples)
		}
		for place, item := range cat.bursting(since) {
			add(item, cat.burstRate(place, since))
		}
	}
	for i, country := range countries {
		events = c.share(events, event{Category: "country", Item: country, Unix: at.Unix()}, visitsPerMinute/float64(i+2)*span.Minutes(), false)
	}
	return append(events, c.spam(at, span)...)
}

// spam returns the events of a few accounts that repeat one hashtag, which therefore ranks
// high by count and low by people.
func (c *eventGenerator) spam(at time.Time, span time.Duration) (events []event) {
	for i := range spammers {
		if n := c.round(spamPerMinute / spammers * span.Minutes()); n > 0 {
			events = append(events, event{Category: hashtags.name, Item: spamTag, Unix: at.Unix(), Count: n, UserID: fmt.Sprint("demo_spammer_", i)})
		}
	}
	return events
}

// share appends copies of e whose counts add up to about total.
func (c *eventGenerator) share(events []event, e event, total float64, people bool) []event {
	if !people {
		if e.Count = c.round(total); e.Count > 0 {
			events = append(events, e)
		}
		return events
	}
	n := c.round(total / countPerVisitor)
	for range n {
		e.UserID, e.Count = fmt.Sprintf("demo_visitor_%d", c.random.IntN(visitors)), countPerVisitor
		if total > countPerVisitor {
			e.Count = c.round(total / float64(n))
		}
		events = append(events, e)
	}
	return events
}

// round rounds up or down by chance, so that small rates keep their mean.
func (c *eventGenerator) round(x float64) int { return int(x + c.random.Float64()) }

// longTail returns more distinct videos than a default bucket holds, so that
// one category shows what bounded counts look like.
func (c *eventGenerator) longTail(at time.Time) []event {
	events := make([]event, 5000)
	for i := range events {
		item := fmt.Sprintf("clip-%06d", c.random.IntN(1_000_000))
		events[i] = event{Category: "video", Item: item, Unix: at.Unix(), Count: 40 + c.random.IntN(200)}
	}
	return events
}

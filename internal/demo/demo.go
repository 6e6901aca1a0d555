package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/trendline/trendline/internal/client"
)

// MaxHistory is the longest window that the dashboard shows.
const MaxHistory = 7 * 24 * time.Hour

const (
	// byMinute is how far back the server keeps minutes; before that, one stamp
	// an hour gives the same lists for a sixtieth of the buckets.
	byMinute       = 2 * time.Hour
	longTailEvery  = 5 * time.Minute
	eventsPerBatch = 20_000
	tweetEvery     = 3 // steps
	retweetEvery   = 7 // tweets
)

// A Demo feeds one server. The same seed and clock give the same traffic.
type Demo struct {
	client  *client.Client
	now     func() time.Time
	crowd   crowd
	society society

	sentUntil time.Time // where the next events begin
	toRetweet string    // the id of a tweet from a while ago
}

// Totals says how much was sent.
type Totals struct{ Users, Follows, Tweets, Events int }

// New returns a demo whose first burst is well under way.
func New(c *client.Client, seed uint64, now func() time.Time) *Demo {
	firstBurst := now().Add(-burstLead)
	return &Demo{
		client:  c,
		now:     now,
		crowd:   crowd{random: rand.New(rand.NewPCG(seed, 1)), firstBurst: firstBurst},
		society: society{random: rand.New(rand.NewPCG(seed, 2)), firstBurst: firstBurst},
	}
}

// Burst returns the hashtag that is bursting now.
func (d *Demo) Burst() string {
	return hashtags.bursting(d.now().Sub(d.crowd.firstBurst))[0]
}

// Fill sends the past: follows, an hour of tweets, and history's worth of
// events, newest first so that the dashboard's first view fills first.
func (d *Demo) Fill(ctx context.Context, history time.Duration) (Totals, error) {
	now := d.now()
	d.sentUntil = now
	follows, tweets := d.society.follows(), d.society.past(now)
	totals := Totals{Users: len(users), Follows: len(follows), Tweets: len(tweets)}
	if err := load(ctx, d.client, "follows", follows); err != nil {
		return totals, err
	}
	if err := load(ctx, d.client, "tweets", tweets); err != nil {
		return totals, err
	}

	var events []event
	oldest, hoursEnd := now.Add(-history), now.Add(-byMinute).Truncate(time.Hour)
	for end := now; end.After(oldest); {
		span := time.Minute
		if !end.After(hoursEnd) {
			span = time.Hour
		}
		start := end.Add(-1).Truncate(span)
		if now.Sub(start) < time.Hour && start.Equal(start.Truncate(longTailEvery)) {
			events = append(events, d.crowd.longTail(start)...)
		}
		events = append(events, d.crowd.during(start, end.Sub(start))...)
		if end = start; len(events) >= eventsPerBatch || !end.After(oldest) {
			if err := d.send(ctx, events); err != nil {
				return totals, err
			}
			totals.Events += len(events)
			events = events[:0]
		}
	}
	return totals, nil
}

// Flow sends at each tick the traffic since the last, until ctx ends or ticks is closed.
func (d *Demo) Flow(ctx context.Context, ticks <-chan time.Time) error {
	for step := 0; ; step++ {
		select {
		case <-ctx.Done():
			return nil
		case _, open := <-ticks:
			if !open {
				return nil
			}
		}
		if err := d.step(ctx, step); err != nil && ctx.Err() == nil {
			return err
		}
	}
}

func (d *Demo) step(ctx context.Context, step int) error {
	now := d.now()
	// A slow request leaves no dip in the charts, and a night's sleep no spike.
	if span := min(now.Sub(d.sentUntil), time.Minute); span > 0 {
		if err := d.send(ctx, d.crowd.during(now.Add(-span), span)); err != nil {
			return err
		}
	}
	d.sentUntil = now
	if step%tweetEvery != 0 {
		return nil
	}
	var posted struct{ ID string }
	if err := d.client.Send(ctx, http.MethodPost, "/v1/tweets", d.society.tweet(now), &posted); err != nil {
		return err
	}
	if step/tweetEvery%retweetEvery != 0 {
		return nil
	}
	earlier := d.toRetweet
	if d.toRetweet = posted.ID; earlier == "" {
		return nil
	}
	return d.retweet(ctx, earlier)
}

func (d *Demo) retweet(ctx context.Context, id string) error {
	err := d.client.Send(ctx, http.MethodPost, "/v1/tweets/"+id+"/retweets", tweet{UserID: d.society.author()}, nil)
	// Whoever is trying things out may have deleted the tweet, or blocked its fan.
	var problem *client.Problem
	if errors.As(err, &problem) && (problem.Status == http.StatusNotFound || problem.Status == http.StatusForbidden) {
		return nil
	}
	return err
}

func (d *Demo) send(ctx context.Context, events []event) error {
	if len(events) == 0 {
		return nil
	}
	return d.client.Send(ctx, http.MethodPost, "/v1/events", events, nil)
}

// load imports rows, and fails if the server refuses any.
func load[Row any](ctx context.Context, c *client.Client, kind string, rows []Row) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, row := range rows {
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	result, err := c.Import(ctx, kind, lines.Bytes(), client.ImportOptions{})
	if err == nil && len(result.Errors) > 0 {
		return fmt.Errorf("the server refused %d made-up %s: %s", len(result.Errors), kind, result.Errors[0].Detail)
	}
	return err
}

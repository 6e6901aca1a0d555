package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/cli/client"
)

// MaxHistory is the longest window that the dashboard shows.
const MaxHistory = 7 * 24 * time.Hour

const (
	// byMinute is how far back the server keeps minutes; before that, one stamp
	// an hour gives the same lists for a sixtieth of the buckets.
	byMinute       = 2 * time.Hour
	longTailEvery  = 5 * time.Minute
	eventsPerBatch = 20_000
)

// Totals says how much was sent.
type Totals struct{ Users, Follows, Tweets, Likes, Events int }

// Fill sends the past: profiles, groups, follows, an hour of tweets and likes, and history's worth of
// events, newest first so that the dashboard's first view fills first.
func (d *Demo) Fill(ctx context.Context, history time.Duration) (Totals, error) {
	now := d.now()
	d.sentUntil = now
	if err := d.declareScopes(ctx); err != nil {
		return Totals{}, err
	}
	totals, err := d.fillSocial(ctx, now)
	if err != nil {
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
			events = append(events, d.events.longTail(start)...)
		}
		events = append(events, d.events.during(start, end.Sub(start))...)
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

// fillSocial imports each kind after those that it depends on, and then plays the opening scene.
func (d *Demo) fillSocial(ctx context.Context, now time.Time) (Totals, error) {
	follows := append(d.social.follows(), protectedFollows...)
	tweets := slices.Concat(d.social.past(now), d.social.news(now), d.social.links(now), d.social.groupTweets(now))
	tweets = append(tweets, d.social.replies(tweets, now)...)
	likes := d.social.likes(tweets, now)
	totals := Totals{Users: len(users) + len(protectedUsers), Follows: len(follows), Tweets: len(tweets), Likes: len(likes)}
	for _, send := range []func() error{
		func() error { return load(ctx, d.client, "users", profiles()) },
		func() error { return d.protect(ctx) },
		func() error { return load(ctx, d.client, "groups", groups) },
		func() error { return load(ctx, d.client, "members", members()) },
		func() error { return load(ctx, d.client, "follows", follows) },
		func() error { return load(ctx, d.client, "tweets", tweets) },
		func() error { return load(ctx, d.client, "likes", likes) },
		func() error { return d.playScene(ctx) },
	} {
		if err := send(); err != nil {
			return totals, err
		}
	}
	return totals, nil
}

// load imports rows, and fails if the server refuses any. Like act, it allows for those that
// are forbidden or name something hidden, as after a block between two of the users.
func load[Row any](ctx context.Context, c *client.Client, kind string, rows []Row) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, row := range rows {
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	result, err := c.Import(ctx, kind, lines.Bytes(), client.ImportOptions{})
	if err != nil {
		return err
	}
	faults := slices.DeleteFunc(result.Errors, func(e client.LineError) bool { return e.Code == "forbidden" || e.Code == "not_found" })
	if len(faults) > 0 {
		return fmt.Errorf("the server refused %d made-up %s: %s", len(faults), kind, faults[0].Detail)
	}
	return nil
}

package demo

import (
	"context"
	"net/url"
	"time"
)

const (
	tweetEvery   = 5 // steps
	retweetEvery = 7 // tweets
	answerEvery  = 2 // steps
	fansOfViewer = 5
)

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
		if err := d.send(ctx, d.events.during(now.Add(-span), span)); err != nil {
			return err
		}
	}
	d.sentUntil = now
	if step%answerEvery == 0 {
		if err := d.answerViewer(ctx); err != nil {
			return err
		}
	}
	if step%tweetEvery != 0 {
		return nil
	}
	posted, err := d.post(ctx, d.social.tweet(now))
	if err != nil || posted == "" {
		return err
	}
	if err := d.like(ctx, d.social.other(), posted, d.social.pick(emoji)); err != nil || step/tweetEvery%retweetEvery != 0 {
		return err
	}
	earlier := d.toRetweet
	if d.toRetweet = posted; earlier == "" {
		return nil
	}
	return d.retweet(ctx, d.social.other(), earlier)
}

// answerViewer replies to the viewer's newest tweet, and then likes it a few times, so that
// whoever posts from the dashboard is notified within seconds.
func (d *Demo) answerViewer(ctx context.Context) error {
	var own struct {
		Tweets []struct {
			ID        string
			RetweetOf *struct{} `json:"retweet_of"`
		}
	}
	if err := d.client.Get(ctx, "/v1/users/"+viewer+"/tweets", url.Values{"limit": {"1"}}, &own); err != nil || len(own.Tweets) == 0 {
		return err
	}
	switch newest := own.Tweets[0]; {
	case newest.RetweetOf != nil:
	case newest.ID != d.answered:
		d.answered, d.fans = newest.ID, d.social.random.Perm(len(users) - 1)[:fansOfViewer]
		_, err := d.post(ctx, tweet{UserID: d.social.pick(users[1:friendsOfViewer]), Text: d.social.deal(&d.social.reply, replyLines).text, ReplyTo: newest.ID})
		return err
	case len(d.fans) > 0:
		fan := users[1+d.fans[0]]
		d.fans = d.fans[1:]
		return d.like(ctx, fan, newest.ID, d.social.pick(emoji))
	}
	return nil
}

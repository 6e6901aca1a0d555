package demo

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/trendline/trendline/internal/cli/client"
)

// A Demo feeds one server. The same seed and clock give the same traffic.
type Demo struct {
	client *client.Client
	now    func() time.Time
	events eventGenerator
	social socialGenerator

	sentUntil time.Time // where the next events begin
	toRetweet string    // the id of a tweet from a while ago
	answered  string    // the id of the viewer's last tweet that got a reply
	fans      []int     // the places in users of those who have yet to like it
}

// New returns a demo whose first burst is well under way.
func New(c *client.Client, seed uint64, now func() time.Time) *Demo {
	firstBurst := now().Add(-burstLead)
	return &Demo{
		client: c,
		now:    now,
		events: eventGenerator{random: rand.New(rand.NewPCG(seed, 1)), firstBurst: firstBurst},
		social: socialGenerator{random: rand.New(rand.NewPCG(seed, 2)), firstBurst: firstBurst},
	}
}

// Burst returns the hashtag that is bursting now.
func (d *Demo) Burst() string {
	return hashtags.bursting(d.now().Sub(d.events.firstBurst))[0]
}

func (d *Demo) send(ctx context.Context, events []event) error {
	if len(events) == 0 {
		return nil
	}
	return d.client.Send(ctx, http.MethodPost, "/v1/events", events, nil)
}

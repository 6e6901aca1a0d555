package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/trendline/trendline/internal/cli/client"
	"github.com/trendline/trendline/internal/cli/demo"
	"github.com/trendline/trendline/internal/platform/config"
)

type demoCmd struct {
	config.Client `embed:""`
	Duration      config.Duration `placeholder:"5m" help:"Stop this long after the past is sent. Without it, run until interrupted."`
	History       config.Duration `default:"7d" help:"How much of the past to make up, at most 7d."`
	Seed          uint64          `default:"1" help:"The same seed makes the same choices."`
}

func (*demoCmd) Help() string {
	return `Sends made-up users, groups, tweets, likes and events with a burst, then keeps a gentle flow going.
The server stores them like any others, so use one that holds nothing real.

Examples:

	trendline demo
	trendline demo --duration 30s --seed 7
	trendline demo --url http://127.0.0.1:9000 --history 2h`
}

func (c *demoCmd) Validate() error {
	if time.Duration(c.History) > demo.MaxHistory {
		return errors.New("--history is at most 7d")
	}
	return nil
}

func (c *demoCmd) Run(ctx context.Context, con *console) error {
	server, err := client.New(c.URL, c.APIKey)
	if err != nil {
		return err
	}
	defer server.Close()
	d := demo.New(server, c.Seed, time.Now)
	sent, err := d.Fill(ctx, time.Duration(c.History))
	if err != nil {
		return err
	}
	fmt.Fprintf(con.out, "Made up %d users, %d follows, %d tweets, %d likes and %d events. %s is bursting.\n",
		sent.Users, sent.Follows, sent.Tweets, sent.Likes, sent.Events, d.Burst())
	fmt.Fprintln(con.out, "See the dashboard, or run: trendline top --stories")
	fmt.Fprintln(con.out, "Live traffic is flowing. Ctrl-C stops it.")

	if c.Duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(c.Duration))
		defer cancel()
	}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	return d.Flow(ctx, ticker.C)
}

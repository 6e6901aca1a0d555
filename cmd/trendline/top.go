package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/trendline/trendline/internal/cli/client"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/platform/printable"
)

type topCmd struct {
	rangeFlags `embed:""`
	By         string `enum:"count,decay,rising,users" default:"count" help:"Rank by count, decay, rising or users."`
	Exact      bool   `help:"Recount from the log and the archive."`
	Stories    bool   `help:"Show what people are talking about: the rising phrases, hashtags and links, grouped by event."`

	Watch    bool          `help:"Keep showing the list as it changes."`
	Interval time.Duration `default:"1s" help:"How often to ask, when watching."`
	JSON     bool          `help:"Print the server's reply, one to a line."`

	config.Client `embed:""`
}

func (*topCmd) Help() string {
	return `Examples:

	trendline top
	trendline top --stories
	trendline top --by rising --window 15m --watch
	trendline top --category ip -k 100 --json
	trendline top -c product --scope country=DE --scope department=shoes --by users
	trendline top --start 2026-03-01 --end 2026-04-01 --exact`
}

func (c *topCmd) Run(ctx context.Context, con *console) error {
	if c.Interval < 100*time.Millisecond {
		return errors.New("--interval: must be at least 100ms")
	}
	server, err := client.New(c.URL, c.APIKey)
	if err != nil {
		return err
	}
	defer server.Close()
	server.RetryTimeout = 5 * time.Second
	text, err := c.fetch(ctx, server)
	if err != nil {
		return err
	}
	if !c.Watch {
		_, err := fmt.Fprint(con.out, text)
		return err
	}
	for shown := ""; ctx.Err() == nil; {
		// The query has worked once, so a failure now is the server's, and may pass.
		if err != nil {
			fmt.Fprintln(con.err, "trendline:", err)
			shown = ""
		} else if text != shown {
			if _, err := fmt.Fprint(con.out, c.frame(text, con)); err != nil {
				return err
			}
			shown = text
		}
		select {
		case <-time.After(c.Interval):
			text, err = c.fetch(ctx, server)
		case <-ctx.Done():
		}
	}
	return nil
}

func (c *topCmd) fetch(ctx context.Context, server *client.Client) (string, error) {
	if c.Stories {
		query, err := c.storyParams()
		if err != nil {
			return "", err
		}
		return fetchAs(ctx, server, "/v1/stories", query, c.JSON, storyText)
	}
	query := c.params(c.By)
	query.Set("exact", strconv.FormatBool(c.Exact))
	return fetchAs(ctx, server, "/v1/topk", query, c.JSON, topTable)
}

// fetchAs gets a path from the server. It returns the reply as layout formats it or, with asJSON, as the
// server sent it.
func fetchAs[Reply any](ctx context.Context, server *client.Client, path string, query url.Values, asJSON bool, layout func(*Reply) string) (string, error) {
	var raw json.RawMessage
	if err := server.Get(ctx, path, query, &raw); err != nil {
		return "", errors.New(strings.Replace(err.Error(), "needs exact=true", "needs --exact", 1))
	}
	if asJSON {
		return printable.JSON(strings.TrimSpace(string(raw))) + "\n", nil
	}
	var reply Reply
	if err := json.Unmarshal(raw, &reply); err != nil {
		return "", err
	}
	return layout(&reply), nil
}

// frame returns the text of one update of a watched list. On a terminal it overwrites the previous update,
// and elsewhere it follows it.
func (c *topCmd) frame(text string, con *console) string {
	switch {
	case c.JSON:
		return text
	case !isTerminal(con.out):
		return text + "\n"
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	// A list taller than the screen would scroll its leaders away.
	if _, height, err := term.GetSize(int(con.out.(*os.File).Fd())); err == nil && height > 1 {
		lines = lines[:min(len(lines), height-1)]
	}
	return "\x1b[H" + strings.Join(lines, "\x1b[K\n") + "\x1b[K\n\x1b[J"
}

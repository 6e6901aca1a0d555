package main

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/trendline/trendline/internal/cli/client"
	"github.com/trendline/trendline/internal/platform/config"
)

type exportCmd struct {
	Kind   string `arg:"" enum:"users,groups,members,follows,requests,mutes,blocks,tweets,likes,bookmarks,lists,tags" help:"One of users, groups, members, follows, requests, mutes, blocks, tweets, likes, bookmarks, lists, tags."`
	Output string `short:"o" default:"-" placeholder:"FILE" help:"Write this file, which appears only once it is whole, and is gzipped if its name ends in .gz."`

	config.Client `embed:""`
}

func (*exportCmd) Help() string {
	return `To move a server, export every kind, and import them in this order: users, groups, members, follows, requests, mutes, blocks, tweets, likes, bookmarks, lists, tags.

Examples:

	trendline export tweets -o tweets.jsonl.gz
	trendline export follows | trendline import follows --url http://127.0.0.1:8081 -`
}

func (c *exportCmd) Run(ctx context.Context, con *console) error {
	server, err := client.New(c.URL, c.APIKey)
	if err != nil {
		return err
	}
	defer server.Close()
	if c.Output == "-" {
		_, err := server.Export(ctx, c.Kind, con.out)
		return err
	}
	var rows int64
	err = writeAtomically(c.Output, 0o600, func(w io.Writer) (err error) { // Only the owner may read it, since it holds private data.
		if !strings.HasSuffix(c.Output, ".gz") {
			rows, err = server.Export(ctx, c.Kind, w)
			return err
		}
		packed := gzip.NewWriter(w)
		rows, err = server.Export(ctx, c.Kind, packed)
		return cmp.Or(err, packed.Close())
	})
	if err == nil {
		_, err = grouped.Fprintf(con.out, "%s: %d written to %s\n", c.Kind, rows, c.Output)
	}
	return err
}

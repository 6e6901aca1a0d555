package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/cli/client"
	"github.com/trendline/trendline/internal/cli/importer"
	"github.com/trendline/trendline/internal/cli/importer/dates"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/printable"
)

// importPatience lets an import outlast a restart of the server or its database.
const importPatience = 5 * time.Minute

// errBadRows gives an import that left rows out an exit status of its own.
var errBadRows = errors.New("some rows are bad; they are listed above")

type importCmd struct {
	Kind  string   `arg:"" enum:"users,groups,members,follows,requests,mutes,blocks,tweets,likes,bookmarks,lists,tags,events" help:"One of users, groups, members, follows, requests, mutes, blocks, tweets, likes, bookmarks, lists, tags, events."`
	Files []string `arg:"" name:"file" help:"Tables (CSV, xlsx, Parquet), JSON, files of Twitter, Mastodon or Bluesky, access logs or edge lists, plain or gzipped; - is standard input."`

	Map       map[string]string `mapsep:"none" placeholder:"FIELD=COLUMN" help:"Read a field from this column; with no column, leave the field out. May be repeated."`
	Columns   []string          `placeholder:"NAME" help:"Name the columns of a file that has no header."`
	Delimiter string            `placeholder:"CHAR" help:"The separator, or \"tab\" or \"space\", if it is not found by itself."`
	Encoding  string            `placeholder:"NAME" help:"The encoding, if it is not UTF-8, UTF-16 or Windows-1252."`
	Timezone  string            `placeholder:"ZONE" help:"The zone of times that name none, such as Europe/Paris or +05:30. The default is the row's timezone column, or UTC."`
	DateOrder *dates.Order      `enum:"dmy,mdy,ymd" placeholder:"dmy|mdy|ymd" help:"How to read a date like 03/04/2024."`
	AsOf      string            `placeholder:"TIME" help:"Shift every time so that this one is now, and leave out later rows."`
	Type      string            `placeholder:"CATEGORY" help:"For events: the type of them all."`
	User      string            `placeholder:"ID" help:"One author or follower for every row."`
	Lines     bool              `help:"For events: each line is one item."`
	DryRun    bool              `help:"Check every row and store nothing."`

	config.Client `embed:""`
}

func (*importCmd) Help() string {
	return `Columns are found by their names. Running an import again stores nothing twice, except events from standard input.
The exit status is 3 when some rows were bad, and the rest were stored.

Import the kinds in this order, so that nothing private is public meanwhile: users, groups, members, follows, requests, mutes, blocks, tweets, likes, bookmarks, lists, tags.

Examples:

	trendline import users users.csv
	trendline import follows follows.csv
	trendline import tweets posts.csv --map user_id=author --timezone Europe/Paris --dry-run
	trendline import tweets 2020-10-*.json.gz --as-of 2020-10-08T03:00:00Z
	trendline import tweets twitter-archive.zip --user ada
	trendline import likes likes.csv --map tweet=post
	trendline import follows edges.txt --columns followee,follower
	trendline import events views.csv --type video --map item_id=video
	tail -F access.log | trendline import events --type ip -`
}

func (c *importCmd) Run(ctx context.Context, con *console) error {
	opts, err := c.options(con)
	if err != nil {
		return err
	}
	server, err := client.New(c.URL, c.APIKey)
	if err != nil {
		return err
	}
	defer server.Close()
	display := newImportDisplay(con.err)
	opts.Observer, server.RetryTimeout = display, importPatience
	server.OnRetry = func(err error, wait time.Duration) { display.Note(fmt.Sprintf("%v; trying again in %v", err, wait)) }

	began := time.Now()
	summary, err := importer.Run(ctx, server, opts)
	display.close()
	if err == nil || summary.Stored+summary.Existing+summary.Bad+summary.Removed > 0 {
		fmt.Fprintln(con.out, summaryLine(c.Kind, summary, c.DryRun, time.Since(began)))
	}
	switch {
	case err != nil && ctx.Err() != nil && slices.Contains(c.Files, "-"):
		return errors.New("interrupted")
	case err != nil && ctx.Err() != nil:
		return errors.New("interrupted; importing the same files again goes on from here")
	case err != nil:
		return errors.New(printable.String(err.Error()))
	case summary.Bad > 0:
		return errBadRows
	}
	return nil
}

func (c *importCmd) options(con *console) (opts importer.Options, err error) {
	opts = importer.Options{
		Kind: c.Kind, Files: c.Files, Stdin: con.in, Map: c.Map, Columns: c.Columns, Encoding: c.Encoding,
		Type: c.Type, User: c.User, Lines: c.Lines, DryRun: c.DryRun, Now: time.Now,
	}
	if c.DateOrder != nil {
		opts.DateOrder = *c.DateOrder
	}
	if c.Timezone != "" {
		if opts.Zone, err = dates.LoadZone(c.Timezone); err != nil {
			return opts, fault.At(err, "--timezone")
		}
	}
	if c.AsOf != "" {
		if opts.AsOf, err = (&dates.Parser{Zone: opts.Zone, Order: opts.DateOrder}).Parse(c.AsOf); err != nil {
			return opts, fault.At(err, "--as-of")
		}
	}
	delimiter := cmp.Or(map[string]string{"tab": "\t", `\t`: "\t", "space": " "}[c.Delimiter], c.Delimiter)
	if len(delimiter) > 1 || strings.ContainsAny(delimiter, "\"\r\n") {
		return opts, fmt.Errorf(`--delimiter: %q is not one ASCII character, "tab" or "space"`, c.Delimiter)
	}
	if delimiter != "" {
		opts.Delimiter = delimiter[0]
	}
	return opts, nil
}

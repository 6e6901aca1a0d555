package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/archive"
	"github.com/trendline/trendline/internal/config"
	"github.com/trendline/trendline/internal/exact"
	"github.com/trendline/trendline/internal/printable"
	"github.com/trendline/trendline/internal/sqldb"
	"github.com/trendline/trendline/internal/wire"
	"github.com/trendline/trendline/trending"
)

type recountCmd struct {
	Category string          `short:"c" aliases:"type" default:"hashtag" help:"What to rank: hashtag, retweet, or a type of your events."`
	K        int             `short:"k" default:"10" help:"How many items, up to 2000."`
	Window   config.Duration `short:"w" placeholder:"1h" help:"How far back, such as 5m or 365d."`
	Start    timeFlag        `placeholder:"TIME" help:"Instead of a window: from this time, in RFC 3339 or Unix seconds, or this day in UTC."`
	End      timeFlag        `placeholder:"TIME" help:"Up to this time, or the start of this day."`
	By       string          `enum:"count,decay" default:"count" help:"Rank by count or decay."`
	HalfLife config.Duration `placeholder:"DURATION" help:"For decay: the age at which an event weighs half."`

	JSON      bool   `xor:"format" help:"Print the list as the API gives it."`
	ListFiles bool   `xor:"format" help:"Count nothing; print the range's archive files, for your own tools."`
	Output    string `short:"o" placeholder:"FILE" help:"Write to this file, whole or not at all."`

	Engine      string        `group:"Engine" enum:"duckdb,spark" default:"duckdb" help:"Count with duckdb or spark."`
	Master      string        `group:"Engine" placeholder:"URL" help:"The Spark master. Without it, local[*]."`
	SparkSubmit string        `group:"Engine" placeholder:"FILE" help:"The spark-submit program, when it is not on PATH."`
	SparkConf   []string      `group:"Engine" sep:"none" placeholder:"NAME=VALUE" help:"A Spark property; may be repeated."`
	ScratchDir  string        `group:"Engine" placeholder:"DIR" help:"For temporary files; Spark's executors must see it. Without it, tmp in the data folder."`
	MemoryMB    uint32        `group:"Engine" default:"1024" help:"DuckDB's memory, in MiB; the rest spills to disk."`
	DiskGB      uint32        `group:"Engine" default:"32" help:"The most to spill, and to download from S3, in GiB."`
	Timeout     time.Duration `group:"Engine" default:"1h" help:"Give up after this long."`

	config.Storage `embed:"" group:"Storage"`
}

func (*recountCmd) Help() string {
	return `Reads the database and the archive that the server writes. It needs neither the server nor Redis.

Examples:

	trendline recount --window 30d
	trendline recount -c video --start 2026-03-01 --end 2026-04-01 -k 1000 --json -o march.json
	trendline recount --engine spark --master spark://spark:7077 --scratch-dir /mnt/shared/tmp --window 365d
	trendline recount -c video --window 7d --list-files`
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

// Validate is called by the parser.
func (c *recountCmd) Validate() error {
	switch {
	case c.Engine != "spark" && (c.Master != "" || c.SparkSubmit != "" || len(c.SparkConf) > 0):
		return errors.New("--master, --spark-submit and --spark-conf need --engine spark")
	case c.K < 1 || c.MemoryMB < 1 || c.DiskGB < 1 || c.Timeout <= 0:
		return errors.New("-k, --memory-mb, --disk-gb and --timeout must be above 0")
	}
	return nil
}

func (c *recountCmd) Run(ctx context.Context, con *console) error {
	db, err := sqldb.OpenExisting(ctx, c.Database())
	if errors.Is(err, sqldb.ErrNoDatabase) {
		return fmt.Errorf("%w: give the server's --data-dir or --database-url", err)
	}
	if err != nil {
		return err
	}
	defer db.Close()
	write := func(w io.Writer) error {
		text, err := c.answer(ctx, db)
		if err == nil {
			_, err = io.WriteString(w, text)
		}
		return err
	}
	if c.Output != "" {
		return writeWhole(c.Output, 0o644, write)
	}
	return write(con.out)
}

func (c *recountCmd) answer(ctx context.Context, db *sqldb.DB) (string, error) {
	files, err := archive.Open(db, archive.Options{URL: c.Archive(), TempDir: cmp.Or(c.ScratchDir, c.TempDir())})
	if err != nil {
		return "", err
	}
	opts := exact.Options{Memory: int64(c.MemoryMB) << 20, Disk: int64(c.DiskGB) << 30, Threads: runtime.GOMAXPROCS(0), Timeout: c.Timeout,
		Blocked: exact.StoredBlocklist(db)}
	if c.Engine == "spark" {
		opts.Spark = &exact.Spark{Submit: c.SparkSubmit, Master: c.Master, Conf: c.SparkConf}
	}
	counter := exact.New(files, opts)
	query := trending.Query{Category: c.Category, K: c.K, Window: time.Duration(c.Window), Start: time.Time(c.Start), End: time.Time(c.End),
		By: trending.Ranking(c.By), HalfLife: time.Duration(c.HalfLife)}
	if c.ListFiles {
		names, err := counter.Files(ctx, query)
		return strings.Join(append(names, ""), "\n"), err
	}
	result, err := counter.Top(ctx, query)
	if err != nil {
		return "", err
	}
	if !c.JSON {
		return topTable(result), nil
	}
	text, err := json.Marshal(result)
	return printable.JSON(string(text)) + "\n", err
}

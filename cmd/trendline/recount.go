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

	"github.com/trendline/trendline/internal/counting/archive"
	"github.com/trendline/trendline/internal/counting/exact"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/platform/printable"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

type recountCmd struct {
	rangeFlags `embed:""`
	By         string `enum:"count,decay,users" default:"count" help:"Rank by count, decay or users."`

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
		text, err := c.answer(ctx, db, con)
		if err == nil {
			_, err = io.WriteString(w, text)
		}
		return err
	}
	if c.Output != "" && c.Output != "-" {
		return writeAtomically(c.Output, 0o644, write)
	}
	return write(con.out)
}

func (c *recountCmd) answer(ctx context.Context, db *sqldb.DB, con *console) (string, error) {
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
	query := c.query(c.By)
	if c.ListFiles {
		names, err := counter.Files(ctx, query)
		if err == nil && len(names) == 0 {
			fmt.Fprintln(con.err, "trendline: no file holds this range; what arrived in the last few minutes is still in the log")
		}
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

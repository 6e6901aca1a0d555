package trending

import (
	"cmp"
	"context"
	"database/sql"
	"log/slog"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/fault"
	"github.com/trendline/trendline/internal/fold"
	"github.com/trendline/trendline/internal/record"
	"github.com/trendline/trendline/internal/sketch"
)

// Options configure an Engine. The zero value of each field is its default.
type Options struct {
	// Prefix starts every Redis key. The default is "tl".
	Prefix string
	// Capacity is how many items a bucket lists, at most 65,536. The default is 4,096.
	Capacity int
	// SketchWidth and SketchDepth size a count-min sketch, at four bytes a cell.
	// The defaults are 262,144 and 4; the depth is at most 8.
	SketchWidth, SketchDepth int
	// MaxCategories is how many there may be, besides Hashtag and Retweet. The default is 64.
	MaxCategories int
	// RisingMinUsers is the fewest people that ByRising lists an item for. The default is 3.
	RisingMinUsers int
	// Log makes events durable. The default keeps them in memory until Redis has them.
	Log Log
	// Now tells the time of events and windows. The default is time.Now.
	Now func() time.Time
	// Logger gets failures of background work. The default is slog.Default().
	Logger *slog.Logger
}

// Log is the durable event log that the Trendline server gives its engine.
// Other programs leave it nil: its methods are not a stable interface.
type Log interface {
	fold.Log

	UserSeed() uint64
	Append(ctx context.Context, a record.Append) (record.Receipt, error)
	Admit(ctx context.Context, a record.Append) (record.Receipt, error)
	AppendTx(ctx context.Context, tx *sql.Tx, r record.Record) error
	Cursor(ctx context.Context, name string) (int64, error)
	SetBlocked(ctx context.Context, category, item string, blocked bool) error
	Blocklist(ctx context.Context, known *record.Blocklist) (*record.Blocklist, error)
}

const maxSketchWidth = 1 << 24

func (o Options) withDefaults() (Options, error) {
	o.Prefix = cmp.Or(o.Prefix, "tl")
	o.Capacity = cmp.Or(o.Capacity, 4096)
	o.SketchWidth = cmp.Or(o.SketchWidth, 1<<18)
	o.SketchDepth = cmp.Or(o.SketchDepth, 4)
	o.MaxCategories = cmp.Or(o.MaxCategories, 64)
	o.RisingMinUsers = cmp.Or(o.RisingMinUsers, 3)
	o.Logger = cmp.Or(o.Logger, slog.Default())
	if o.Now == nil {
		o.Now = time.Now
	}
	switch {
	case strings.ContainsAny(o.Prefix, "{}"):
		return o, fault.Invalid.New("the Redis prefix must not contain braces")
	case o.Capacity < 1 || o.Capacity > sketch.MaxCapacity:
		return o, fault.Invalid.New("the bucket capacity must be from 1 to %d", sketch.MaxCapacity)
	case o.SketchWidth < 1 || o.SketchWidth > maxSketchWidth:
		return o, fault.Invalid.New("the sketch width must be from 1 to %d", maxSketchWidth)
	case o.SketchDepth < 1 || o.SketchDepth > sketch.MaxDepth:
		return o, fault.Invalid.New("the sketch depth must be from 1 to %d", sketch.MaxDepth)
	case o.MaxCategories < 1:
		return o, fault.Invalid.New("the limit on categories must be positive")
	case o.RisingMinUsers < 1:
		return o, fault.Invalid.New("the fewest users for rising must be positive")
	}
	return o, nil
}

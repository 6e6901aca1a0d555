package archive

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

// minRetention is how far back a lost Redis is rebuilt from the archive.
const minRetention = 8 * 24 * time.Hour

// Options configures an Archive. Only URL is required.
type Options struct {
	// URL is a path, file:///path, or
	// s3://[KEY:SECRET@]bucket/prefix?endpoint=http://host:9000&region=name.
	URL string
	// KeepLog leaves every row in the log, for when URL names a disk that the
	// database's other users cannot read.
	KeepLog bool
	// Retention is how long counts are kept, by their own time. Zero is for ever.
	Retention time.Duration
	// MinAge is how long a row stays in the log, from which a Redis that lost its last writes can catch
	// up cheaply. The default is 2 minutes, and a negative value means no wait.
	MinAge time.Duration
	// Interval is the pause between the passes of Run, by default 30 seconds.
	Interval time.Duration
	// TempDir holds the scratch folders of Fetch.
	TempDir string
	Now     func() time.Time
	Logger  *slog.Logger
}

// Archive is the files and their manifest. It is safe for concurrent use.
type Archive struct {
	db     *sqldb.DB
	store  store
	opts   Options
	health *health
	// tableWeight is the size in bytes at which a table of sums is written out.
	tableWeight int64
}

// Open checks the options. It touches neither the database nor the files.
func Open(db *sqldb.DB, opts Options) (*Archive, error) {
	if opts.Retention != 0 && opts.Retention < minRetention {
		return nil, errors.New("archive retention must be at least 8d, since Redis is rebuilt from those days; 0 keeps everything")
	}
	store, err := openStore(opts.URL)
	if err != nil {
		return nil, err
	}
	opts.MinAge = cmp.Or(opts.MinAge, 2*time.Minute)
	opts.Interval = cmp.Or(opts.Interval, 30*time.Second)
	opts.TempDir = cmp.Or(opts.TempDir, os.TempDir())
	opts.Logger = cmp.Or(opts.Logger, slog.Default())
	if opts.Now == nil {
		opts.Now = time.Now
	}
	return &Archive{db: db, store: store, opts: opts, health: new(health), tableWeight: 32 << 20}, nil
}

// Stats tells how large the archive is and how far behind.
type Stats struct {
	Lag        time.Duration // the age of the oldest row in the log
	LogRecords int64
	Files      int64
	Bytes      int64
}

// Stats reads the current figures, which are the same on every instance.
func (a *Archive) Stats(ctx context.Context) (Stats, error) {
	var s Stats
	var oldest sql.NullInt64
	err := a.db.Read.QueryRowContext(ctx, `SELECT
		(SELECT min((SELECT stored_at FROM tl_log l WHERE l.part = p.part AND l.pos = p.first_pos)) FROM tl_log_partitions p),
		(SELECT coalesce(sum(next_pos - first_pos), 0) FROM tl_log_partitions),
		count(*), coalesce(sum(bytes), 0) FROM tl_archive_files`).Scan(&oldest, &s.LogRecords, &s.Files, &s.Bytes)
	if oldest.Valid {
		s.Lag = max(0, a.opts.Now().Sub(time.UnixMilli(oldest.Int64)))
	}
	return s, err
}

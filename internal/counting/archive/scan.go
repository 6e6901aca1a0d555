package archive

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
)

// snapshot is the manifest and the log's end at one moment.
type snapshot struct {
	files         []file
	positions     record.Positions
	expiredBefore int64
}

// Scan calls fn for the counts of a series in the minutes [fromMinute, toMinute), from the log and the
// files, in no order. A category's series does not include its scopes, and the series "" means every
// category and every scope. Counts may have been summed, but a retraction is never summed with the
// events that it retracts. A count is valid only during the call.
//
// Scan returns the log positions that it covers: the counts are those of exactly the records before
// them.
func (a *Archive) Scan(ctx context.Context, series string, fromMinute, toMinute int64, fn func(*record.Count) error) (record.Positions, error) {
	s := span{series, fromMinute, toMinute}
	snap, err := a.scanTail(ctx, s, fn)
	if err != nil {
		return nil, err
	}
	var buf bytes.Buffer
	for _, f := range snap.files {
		if err := a.scanFile(ctx, f, s, &buf, fn); err != nil {
			return nil, err
		}
	}
	return snap.positions, nil
}

// scanTail calls fn for the span's counts that are still in the log, and
// returns the files that hold the others.
func (a *Archive) scanTail(ctx context.Context, s span, fn func(*record.Count) error) (snapshot, error) {
	snap := snapshot{positions: record.Positions{}}
	err := a.db.Snapshot(ctx, func(tx *sql.Tx) error {
		parts, err := listParts(ctx, tx)
		if err != nil {
			return err
		}
		for _, p := range parts {
			snap.positions[p.id] = p.next
		}
		if err := snap.readManifest(ctx, tx, s); err != nil {
			return err
		}
		log, err := newLogReader(ctx, tx)
		if err != nil {
			return err
		}
		return log.each(ctx, s, fn, `WHERE max_minute >= $1 AND min_minute < $2`, s.from, s.to)
	})
	return snap, err
}

func (snap *snapshot) readManifest(ctx context.Context, tx *sql.Tx, s span) (err error) {
	if err = tx.QueryRowContext(ctx, `SELECT expired_before FROM tl_archive`).Scan(&snap.expiredBefore); err == nil {
		snap.files, err = s.files(ctx, tx)
	}
	return err
}

// checkKept refuses a span whose count would be partial.
func (snap *snapshot) checkKept(s span) error {
	if s.from < snap.expiredBefore {
		return fault.Invalid.New("start: retention has dropped the counts before %s", bucket.Time(snap.expiredBefore).Format(time.RFC3339))
	}
	return nil
}

func (a *Archive) scanFile(ctx context.Context, f file, s span, buf *bytes.Buffer, fn func(*record.Count) error) error {
	if err := a.load(ctx, f, buf); err != nil {
		return err
	}
	var stopped error
	err := decode(buf.Bytes(), f.dataset, s, func(c *record.Count) error {
		stopped = fn(c)
		return stopped
	})
	if err != nil && stopped == nil {
		return fault.Unavailable.Wrap(err, "the archive file %s is unreadable", f.path)
	}
	return err
}

// load reads a file into buf and checks it against the manifest, since DuckDB
// and Spark can count a damaged page without noticing.
func (a *Archive) load(ctx context.Context, f file, buf *bytes.Buffer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	buf.Reset()
	buf.Grow(int(f.bytes) + bytes.MinRead)
	err := a.store.get(ctx, f.path, buf)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fault.Unavailable.Wrap(a.missed(f.path), "the archive file %s is missing", f.path)
	case err != nil:
		return fault.Unavailable.Wrap(err, "the archive file %s is unreadable", f.path)
	case !File{f.path, f.bytes, f.crc}.Matches(buf.Bytes()):
		return fault.Unavailable.New("the archive file %s is damaged: it differs from the manifest's size or checksum", f.path)
	}
	return nil
}

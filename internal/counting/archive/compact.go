package archive

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

// A small file is fresh until compaction has dealt with it. A partition is compacted once it has
// compactAtFiles fresh files, or once its newest fresh file is quietTime old. maxPartitions bounds
// one pass, and maxInputs the files that one transaction replaces.
const (
	compactAtFiles = 16
	quietTime      = 10 * time.Minute
	maxPartitions  = 1024
	maxInputs      = 256
)

// smallWeight is the weight under which a file is worth merging with others.
func (a *Archive) smallWeight() int64 { return a.tableWeight / 2 }

func (a *Archive) compact(ctx context.Context, t *table) error {
	var due []partition
	err := sqldb.Each(ctx, a.db.Read, func(rows *sql.Rows) error {
		var p partition
		err := rows.Scan(&p.dataset, &p.hour)
		due = append(due, p)
		return err
	}, `SELECT category, hour FROM tl_archive_files WHERE fresh GROUP BY category, hour
		HAVING count(*) >= $1 OR max(stored_at) <= $2 LIMIT $3`, compactAtFiles, a.inMillis(-quietTime), maxPartitions)
	if err != nil {
		return err
	}
	// One damaged file must not keep the other partitions from their turn.
	for _, p := range due {
		if failed := a.compactPartition(ctx, t, p); err == nil || errors.Is(err, errRaced) {
			err = failed
		}
	}
	return err
}

// compactPartition merges small files, a table at a time, until at most one is left.
func (a *Archive) compactPartition(ctx context.Context, t *table, p partition) error {
	var buf bytes.Buffer
	for {
		small, err := listFiles(ctx, a.db.Read, `WHERE category = $1 AND hour = $2 AND weight < $3 ORDER BY min_minute, path LIMIT $4`,
			p.dataset, p.hour, a.smallWeight(), maxInputs)
		switch {
		case err != nil || len(small) == 0:
			return err
		case len(small) == 1 && !small[0].fresh:
			return nil
		case len(small) == 1:
			_, err := a.db.Write.ExecContext(ctx, `UPDATE tl_archive_files SET fresh = FALSE WHERE path = $1`, small[0].path)
			return err
		}
		t.reset()
		n := 0
		for ; n < len(small) && (n < 2 || t.weight() < a.tableWeight); n++ {
			if err := a.scanFile(ctx, small[n], everything, &buf, t.add); err != nil {
				return err
			}
		}
		// The merged file stays fresh while more files wait, so that the work is taken up again if this
		// worker dies now.
		more := n < len(small) || n == maxInputs
		if err := a.publish(ctx, t, []plan{t.planOneFile(p)}, more, func(tx *sql.Tx) error { return a.moveToTrash(ctx, tx, small[:n]) }); err != nil {
			return err
		}
	}
}

package eventlog

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// snapshots keeps a copy of every bucket in tl_buckets, whose column "category" holds the
// bucket's series. It implements fold.Snapshots.
type snapshots struct {
	db      *sqldb.DB
	archive Archive
	clock   string
}

// Marks returns the marks of some buckets' snapshots.
func (s *snapshots) Marks(ctx context.Context, ids []bucket.ID) ([]record.Positions, error) {
	found, err := s.current(ctx, ids, "NULL")
	marks := make([]record.Positions, len(found))
	for i, snapshot := range found {
		marks[i] = snapshot.Marks
	}
	return marks, err
}

// Load returns some buckets' snapshots.
func (s *snapshots) Load(ctx context.Context, ids []bucket.ID) ([]bucket.Snapshot, error) {
	return s.current(ctx, ids, "data")
}

// current reads the snapshots of some buckets. It replaces a snapshot from before its category's
// removal with an empty one that has the marks of the removal, so that the removed records are skipped.
func (s *snapshots) current(ctx context.Context, ids []bucket.ID, dataColumn string) ([]bucket.Snapshot, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	found, err := s.stored(ctx, ids, dataColumn)
	if err != nil {
		return nil, err
	}
	removals, err := s.removals(ctx, ids)
	for i, id := range ids {
		if removed := removals[id.Category()]; !found[i].Marks.Covers(removed) {
			found[i] = bucket.Snapshot{ID: id, Marks: removed}
		}
	}
	return found, err
}

// stored reads the rows of some buckets in one statement. A bucket without one is empty.
func (s *snapshots) stored(ctx context.Context, ids []bucket.ID, dataColumn string) ([]bucket.Snapshot, error) {
	keys, found := make([][4]any, len(ids)), make([]bucket.Snapshot, len(ids))
	for i, id := range ids {
		keys[i], found[i].ID = [4]any{i, id.Series, id.Span, id.Start}, id
	}
	const match = ` WHERE category = j.value->>1 AND span = CAST(j.value->>2 AS BIGINT) AND start_minute = CAST(j.value->>3 AS BIGINT)`
	// Both forms make the planner look each key up, however small it takes the table to be.
	from := s.db.Pick(` CROSS JOIN LATERAL (SELECT * FROM tl_buckets`+match+` LIMIT 1) b`, ` CROSS JOIN tl_buckets`+match)
	return found, s.eachOf(ctx, `SELECT CAST(j.value->>0 AS BIGINT), marks, `+dataColumn, keys, from, func(rows *sql.Rows) error {
		var i int
		var marks string
		var data []byte
		err := rows.Scan(&i, &marks, &data)
		found[i].Marks, found[i].Data = record.ParsePositions(marks), data
		return err
	})
}

// removals reads the marks of those of some buckets' categories that were ever removed.
func (s *snapshots) removals(ctx context.Context, ids []bucket.ID) (record.Removals, error) {
	var names [][1]string
	for _, id := range ids {
		names = append(names, [1]string{id.Category()})
	}
	removals := record.Removals{}
	return removals, s.eachOf(ctx, `SELECT name, marks`, slices.Compact(names), ` JOIN tl_removed_categories ON name = j.value->>0`, removals.ScanRow)
}

// eachOf runs a query whose first table, j, has the elements of a list as JSON values.
func (s *snapshots) eachOf(ctx context.Context, columns string, list any, joins string, scan func(*sql.Rows) error) error {
	encoded, err := json.Marshal(list)
	if err != nil {
		return err
	}
	elements := s.db.Pick(` FROM jsonb_array_elements(CAST(CAST($1 AS TEXT) AS JSONB)) j`, ` FROM json_each($1) j`)
	return sqldb.Each(ctx, s.db.Read, scan, columns+elements+joins, string(encoded))
}

// Save stores some snapshots until their buckets expire, measured from now. It skips a snapshot if the
// stored one has counted further. It returns bucket.ErrMoved if each of the two has counted something
// that the other has not.
func (s *snapshots) Save(ctx context.Context, pending []bucket.Snapshot, now time.Time) (err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	// Every instance takes the rows' locks in one order.
	pending = slices.SortedFunc(slices.Values(pending), func(a, b bucket.Snapshot) int { return bucket.CompareIDs(a.ID, b.ID) })
	for len(pending) > 0 && err == nil {
		pending, err = s.trySave(ctx, pending, now)
	}
	return err
}

// trySave writes snapshots in one transaction, and returns those whose rows another
// instance changed in the meantime.
func (s *snapshots) trySave(ctx context.Context, pending []bucket.Snapshot, now time.Time) (raced []bucket.Snapshot, err error) {
	ids := make([]bucket.ID, len(pending))
	for i, snapshot := range pending {
		ids[i] = snapshot.ID
	}
	stored, err := s.stored(ctx, ids, "NULL")
	if err != nil {
		return nil, err
	}
	removals, err := s.removals(ctx, ids)
	if err != nil {
		return nil, err
	}
	err = s.db.Tx(ctx, func(tx *sql.Tx) error {
		for i, snapshot := range pending {
			removed, old := removals[snapshot.Category()], stored[i].Marks
			switch {
			case !snapshot.Marks.Covers(removed):
				continue
			case snapshot.Marks.Covers(old) || !old.Covers(removed):
			case old.Covers(snapshot.Marks):
				continue
			default:
				return bucket.ErrMoved
			}
			n, err := sqldb.Affected(ctx, tx, `
				INSERT INTO tl_buckets AS b (category, span, start_minute, marks, expires_at, data, approximate)
				VALUES ($1, $2, $3, $4, `+s.clock+` + $5, $6, $7)
				ON CONFLICT (category, span, start_minute) DO UPDATE SET marks = $4, data = $6, approximate = $7 WHERE b.marks = $8`,
				snapshot.Series, snapshot.Span, snapshot.Start, snapshot.Marks.String(), snapshot.Life(now).Milliseconds(),
				snapshot.Data, snapshot.Approximate, old.String())
			if err != nil {
				return err
			} else if n == 0 {
				raced = append(raced, snapshot)
			}
		}
		return nil
	})
	return raced, err
}

// Scan calls fn for every count of a bucket in the archive and the log, and returns the marks of those
// counts.
func (s *snapshots) Scan(ctx context.Context, id bucket.ID, fn func(*record.Count) error) (record.Positions, error) {
	if s.archive == nil {
		return nil, errors.New("there is no archive to count from")
	}
	return s.archive.Scan(ctx, id.Series, id.Start, id.End(), fn)
}

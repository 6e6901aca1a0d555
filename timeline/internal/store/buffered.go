package store

import (
	"bytes"
	"context"
	"database/sql"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// bufferedQuery is a query for a replica. Its rows are held back until all have arrived, since
// the replica may die or cancel it midway, and the primary must then give them from the start.
type bufferedQuery struct {
	text    string
	args    []any
	row     func()
	dest    []any
	scanErr error
}

// run checks that the replica has the commit at head, and runs the query in the same round
// trip. A nil query only checks. The commit's random stamp tells it from one of another history.
func (q *bufferedQuery) run(ctx context.Context, pool *sql.DB, head Head) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var reached bool
	var fields []pgconn.FieldDescription
	var buffered [][][]byte
	pipe := pipeline{conn: conn}
	pipe.queued.Queue(`SELECT ` + plannerSettings)
	pipe.queued.Queue(`SELECT EXISTS (SELECT FROM tl_changes WHERE seq = $1 AND stamp = $2 AND epoch = $3)`, head.Seq, head.Stamp, head.Epoch).
		QueryRow(func(row pgx.Row) error { return row.Scan(&reached) })
	if q != nil {
		pipe.queued.Queue(q.text, q.args...).Query(func(rows pgx.Rows) error {
			for reached && rows.Next() {
				if fields == nil {
					fields = slices.Clone(rows.FieldDescriptions())
				}
				values := slices.Clone(rows.RawValues())
				for i := range values {
					values[i] = bytes.Clone(values[i])
				}
				buffered = append(buffered, values)
			}
			return rows.Err()
		})
	}
	if err := pipe.flush(ctx); err != nil {
		return err
	} else if !reached {
		return errBehind
	}
	return conn.Raw(func(conn any) error {
		types := conn.(pipelinedConn).Conn.Conn().TypeMap()
		for _, values := range buffered {
			if q.scanErr = pgx.ScanRow(types, fields, values, q.dest...); q.scanErr != nil {
				break
			}
			q.row()
		}
		return nil //nolint:nilerr // The replica has answered, and the primary's rows would scan no better.
	})
}

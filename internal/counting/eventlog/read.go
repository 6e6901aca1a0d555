package eventlog

import (
	"context"
	"database/sql"
	"errors"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

const (
	readBytes   = 4 << 20
	readRecords = 256
)

// Read returns some of the records in [from, to), starting at from. It returns
// none if that one has been deleted, and nil in place of one that is corrupt.
func (l *Log) Read(ctx context.Context, partition int, from, to int64) ([][]byte, error) {
	if data := l.tail.find(partition, from); data != nil {
		return [][]byte{data}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	// The driver fetches every row that is asked for, so ask only for those that will be used.
	end, size := from, 0
	err := sqldb.Each(ctx, l.db.Read, func(rows *sql.Rows) error {
		var pos int64
		var length int
		err := rows.Scan(&pos, &length)
		if pos == end && size < readBytes {
			end, size = end+1, size+length
		}
		return err
	}, `SELECT pos, length(data) FROM tl_log WHERE part = $1 AND pos >= $2 AND pos < $3 ORDER BY pos`, partition, from, min(to, from+readRecords))
	if err != nil {
		return nil, err
	}

	var records [][]byte
	err = sqldb.Each(ctx, l.db.Read, func(rows *sql.Rows) error {
		var sealed sql.RawBytes
		if err := rows.Scan(&sealed); err != nil {
			return err
		}
		data, err := record.Unseal(sealed)
		if records = append(records, data); errors.Is(err, record.ErrCorrupt) {
			return nil
		}
		return err
	}, `SELECT data FROM tl_log WHERE part = $1 AND pos >= $2 AND pos < $3 ORDER BY pos`, partition, from, end)
	if int64(len(records)) != end-from { // The archive has just taken some.
		records = nil
	}
	return records, err
}

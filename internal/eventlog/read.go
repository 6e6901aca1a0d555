package eventlog

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync"

	"github.com/trendline/trendline/internal/record"
	"github.com/trendline/trendline/internal/sqldb"
)

const (
	readBytes   = 4 << 20
	readRecords = 256
	// recentBytes bounds the records kept in memory for the folder. It finds the rest in SQL.
	recentBytes = 32 << 20
	// leastRecord is the least that a record adds to the backlog, which so bounds their number too.
	leastRecord = 1 << 10
)

// Read returns some of the records in [from, to), starting at from. It returns
// none if that one has been deleted, and nil in place of one that is corrupt.
func (l *Log) Read(ctx context.Context, partition int, from, to int64) ([][]byte, error) {
	if data := l.recent.find(partition, from); data != nil {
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

// Consumed says that the records before pos have left the backlog.
func (l *Log) Consumed(partition int, pos int64) { l.recent.drop(partition, pos) }

// Backlog is the size of the records that this instance has appended and not consumed.
func (l *Log) Backlog() int64 {
	l.recent.mu.Lock()
	defer l.recent.mu.Unlock()
	return l.recent.backlog
}

// recent lists the records that were committed and are not yet consumed.
type recent struct {
	mu            sync.Mutex
	parts         map[int]*recentPart
	backlog, held int64
}

type recentPart struct {
	consumed int64
	records  []recentRecord // in order
}

type recentRecord struct {
	pos, size int64
	data      []byte // nil when there was no room
}

func (r *recent) part(partition int) *recentPart {
	if r.parts == nil {
		r.parts = map[int]*recentPart{}
	}
	if r.parts[partition] == nil {
		r.parts[partition] = &recentPart{}
	}
	return r.parts[partition]
}

func (r *recent) add(partition int, pos int64, data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p := r.part(partition); pos >= p.consumed {
		size := int64(max(len(data), leastRecord))
		if r.held >= recentBytes {
			data = nil
		}
		p.records = append(p.records, recentRecord{pos, size, data})
		r.backlog, r.held = r.backlog+size, r.held+int64(len(data))
	}
}

func (r *recent) find(partition int, pos int64) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	records := r.part(partition).records
	if i, found := slices.BinarySearchFunc(records, pos, func(r recentRecord, pos int64) int { return int(r.pos - pos) }); found {
		return records[i].data
	}
	return nil
}

func (r *recent) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.parts, r.backlog, r.held = nil, 0, 0
}

func (r *recent) drop(partition int, pos int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.part(partition)
	for p.consumed = max(p.consumed, pos); len(p.records) > 0 && p.records[0].pos < pos; p.records = p.records[1:] {
		r.backlog, r.held = r.backlog-p.records[0].size, r.held-int64(len(p.records[0].data))
		p.records[0].data = nil
	}
}

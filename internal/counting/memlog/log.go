package memlog

import (
	"context"
	"database/sql"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/redis/go-redis/v9"
	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
)

// heldBytes bounds the records in memory.
const heldBytes = 128 << 20

var errNoLog = fault.Invalid.New("idempotency keys, cursors and transactions need an engine with a log")

// Log is one partition that only this process knows.
type Log struct {
	rdb           redis.UniversalClient
	prefix        string
	categoriesKey string
	partition     int

	mu               sync.Mutex
	records          [][]byte // those from the position folded on
	folded, consumed int64
	sealed           bool // Partitions has listed the last record, so Append must start another
	held, backlog    int64
}

// New returns an empty log.
func New(rdb redis.UniversalClient, prefix, categoriesKey string) *Log {
	return &Log{rdb: rdb, prefix: prefix, categoriesKey: categoriesKey, partition: -1 - rand.Int(), sealed: true}
}

// UserSeed keys the hashes of user ids, alike for all that share the buckets.
func (l *Log) UserSeed() uint64 { return xxh3.HashString(l.prefix) }

// Append adds a record. It takes no guard.
func (l *Log) Append(ctx context.Context, a record.Append) (record.Receipt, error) {
	receipt, err := l.Admit(ctx, a)
	if err != nil || len(a.Data) == 0 {
		return receipt, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held >= heldBytes {
		return record.Receipt{}, fault.Unavailable.New("events are arriving faster than Redis takes them")
	}
	if last := len(l.records) - 1; !l.sealed && len(l.records[last]) < 1<<20 {
		l.records[last] = append(l.records[last], a.Data...)
	} else {
		l.records, l.sealed = append(l.records, a.Data), false
	}
	l.held, l.backlog = l.held+int64(len(a.Data)), l.backlog+int64(len(a.Data))
	return receipt, nil
}

// AppendTx fails: there is no database.
func (l *Log) AppendTx(context.Context, *sql.Tx, record.Record) error { return errNoLog }

// Cursor fails: nothing here is durable.
func (l *Log) Cursor(context.Context, string) (int64, error) { return 0, errNoLog }

// Partitions returns the one partition.
func (l *Log) Partitions(context.Context) ([]record.Partition, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sealed = true
	return []record.Partition{{Number: l.partition, Folded: l.folded, Next: l.folded + int64(len(l.records)), Leased: true}}, nil
}

// Read returns the record at from, unless it has been folded.
func (l *Log) Read(_ context.Context, _ int, from, _ int64) ([][]byte, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if from < l.folded {
		return nil, nil
	}
	return [][]byte{l.records[from-l.folded]}, nil
}

// Consumed says that the records before pos have left the backlog.
func (l *Log) Consumed(_ int, pos int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ; l.consumed < pos; l.consumed++ {
		l.backlog -= int64(len(l.records[l.consumed-l.folded]))
	}
}

// Backlog is the size of the records that have not been consumed.
func (l *Log) Backlog() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.backlog
}

// SetFolded drops the records before pos.
func (l *Log) SetFolded(_ context.Context, _ int, pos int64) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if n := int(pos - l.folded); n > 0 {
		for _, data := range l.records[:n] {
			l.held -= int64(len(data))
		}
		l.records, l.folded = slices.Delete(l.records, 0, n), pos
	}
	return nil
}

// Release has no lease to give up.
func (l *Log) Release(context.Context) error { return nil }

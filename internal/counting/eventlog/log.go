package eventlog

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// callTimeout ends the wait for a database that has stopped answering.
const callTimeout = 10 * time.Second

// Log is one instance's handle on the log. Each engine needs its own.
type Log struct {
	db *sqldb.DB
	Options
	owner string
	seed  uint64
	clock string // SQL for the database's time, in Unix milliseconds

	// writePartitions has the partition that group commits write to, and then the one that AppendTx
	// writes to.
	writePartitions [2]atomic.Int64

	leasing        sync.Mutex
	leased         map[int]int64 // partition → its end when the lease began
	renewed, swept time.Time

	// These belong to the caller that is committing. followingPos is the position after
	// the last group commit, and interruptions is as in record.Receipt.
	followingPos, interruptions int64

	diskFull atomic.Pointer[error] // from the last renewal, or nil

	queue   queue
	tail    tailCache
	rewinds rewindDetector
}

// openLog leases partitions for a new instance.
func openLog(ctx context.Context, db *sqldb.DB, opts Options) (*Log, error) {
	l := &Log{db: db, Options: opts, owner: rand.Text(), queue: queue{leader: make(chan struct{}, 1)},
		rewinds: rewindDetector{reached: record.Positions{}, fellTo: record.Positions{}},
		clock:   databaseClock(db)}
	var random [8]byte
	_, _ = rand.Read(random[:])
	seed := int64(binary.LittleEndian.Uint64(random[:]))
	err := db.Write.QueryRowContext(ctx, `INSERT INTO tl_log_state (id, user_seed) VALUES (1, $1)
		ON CONFLICT (id) DO UPDATE SET id = 1 RETURNING user_seed`, seed).Scan(&seed)
	if sqldb.DiskFull(err) && db.Read.QueryRowContext(ctx, `SELECT user_seed FROM tl_log_state`).Scan(&seed) == nil {
		err = nil
	}
	if err == nil {
		l.seed = uint64(seed)
		l.writePartitions[0].Store(-1)
		l.writePartitions[1].Store(-1)
		if err = l.noteRenewal(l.renew(ctx)); sqldb.DiskFull(err) { // A later renewal leases the partitions.
			l.leased, err = map[int]int64{}, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open the event log: %w", err)
	}
	return l, nil
}

// UserSeed keys the hashes of user ids. It is the same for every instance.
func (l *Log) UserSeed() uint64 { return l.seed }

// unavailable gives a failure of the database its kind.
func unavailable(err error) error {
	return fault.Unavailable.Cover(sqldb.NameDiskFull(err), "the database is unavailable")
}

package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/platform/pause"
)

const (
	// scrubPatience is how long writes may be held up for the readers of the write-ahead log to end.
	scrubPatience = 250 * time.Millisecond
	scrubRetry    = time.Second
)

// scrubber empties the write-ahead log of one SQLite file.
type scrubber struct {
	write *sql.DB

	mu      sync.Mutex
	pending bool
	// stuckAt is the frame beyond which a reader kept the last attempt from copying, or -1.
	stuckAt int64

	stop    context.CancelFunc
	running sync.WaitGroup
}

// Scrub empties SQLite's write-ahead log, which may still hold copies of deleted rows. If a long reader such
// as a backup still needs the log, Scrub does not wait for it, and the log is emptied in the background once
// the reader ends. On PostgreSQL, which has no such command, Scrub does nothing.
func (db *DB) Scrub(ctx context.Context) error {
	if db.scrubber == nil {
		return nil
	}
	return db.scrubber.scrub(ctx, true)
}

func startScrubber(write *sql.DB) *scrubber {
	life, stop := context.WithCancel(context.Background())
	s := &scrubber{write: write, stuckAt: -1, stop: stop}
	s.running.Go(func() {
		for pause.For(life, scrubRetry) {
			_ = s.scrub(life, false) // After a failure it is still pending.
		}
	})
	return s
}

func (s *scrubber) close() {
	s.stop()
	s.running.Wait()
}

func (s *scrubber) scrub(ctx context.Context, requested bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending = s.pending || requested; !s.pending {
		return nil
	}
	conn, err := s.write.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx = context.WithoutCancel(ctx) // The connection must get its own timeout back.
	var busy bool
	var frames, copied int64
	if err := conn.QueryRowContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`).Scan(&busy, &frames, &copied); err != nil {
		return err
	}
	patience := scrubPatience
	if copied == s.stuckAt { // That reader has been waited for once.
		patience = 0
	}
	s.stuckAt = copied
	if err := setBusyTimeout(ctx, conn, patience); err != nil {
		return err
	}
	err = conn.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &frames, &copied)
	if err == nil && !busy {
		s.pending, s.stuckAt = false, -1
	}
	return errors.Join(err, setBusyTimeout(ctx, conn, busyTimeout))
}

func setBusyTimeout(ctx context.Context, conn *sql.Conn, d time.Duration) error {
	_, err := conn.ExecContext(ctx, fmt.Sprint("PRAGMA busy_timeout = ", d.Milliseconds()))
	return err
}

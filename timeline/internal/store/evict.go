package store

import (
	"context"
	"time"

	"github.com/trendline/trendline/internal/platform/pause"
)

// slowWrite is how long a transaction runs before it may be waiting for a frozen one.
const slowWrite = time.Second

// EvictFrozen runs until life ends. While a write of this instance is slow, it looks for
// a timeline transaction that blocks another and has waited for its own client for longer
// than patience. PostgreSQL's own timeouts do not end one that is stuck sending a result.
//
// It ends that transaction, and all others of the same instance unless that is this one.
// They may be queued for the same locks, and would each hold them for as long again.
func (db *DB) EvictFrozen(life context.Context, patience time.Duration, failed func(error)) {
	for db.postgres && pause.For(life, slowWrite/2) {
		if db.slowWrites.Load() == 0 {
			continue
		}
		_, err := column[bool](life, db.Log, query(`WITH writers AS (
				SELECT pid, objid AS instance, wait_event_type = 'Client' AND state_change < now() - $2 * interval '1 second'
					AND pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM pg_locks WHERE NOT granted) AS frozen
				FROM pg_locks JOIN pg_stat_activity USING (pid)
				WHERE datname = current_database() AND locktype = 'advisory' AND classid = $1 AND objsubid = 2)
			SELECT pg_terminate_backend(pid) FROM writers
			WHERE frozen OR instance IN (SELECT instance FROM writers WHERE frozen AND instance <> $3)`,
			uint32(instanceLockClass), patience.Seconds(), uint32(db.instance)))
		if err != nil && life.Err() == nil {
			failed(err)
		}
	}
}

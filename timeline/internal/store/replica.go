package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

const (
	// replicaWait is how long a read waits for a replica to replay a commit, before it asks the primary.
	replicaWait = 100 * time.Millisecond
	// replicaTimeout bounds a query on a replica, so that one which has frozen costs its readers no more than this.
	replicaTimeout = 2 * time.Second
	// replicaInterval is how often each replica is checked.
	replicaInterval = 500 * time.Millisecond
)

// errBehind says that a replica lacks a commit. One of another database lacks them all.
var errBehind = errors.New("it has not replayed the newest commits")

// replica is a PostgreSQL standby.
type replica struct {
	pool *sql.DB
	// usable says that it passed its latest check, and has failed no read since.
	usable atomic.Bool
}

// replicas is all the standbys of a database, which take turns.
type replicas struct {
	all              []*replica
	turn             atomic.Uint64
	reads, fallbacks atomic.Int64
}

// ReplicaStats describes the replicas as one instance sees them.
type ReplicaStats struct {
	Usable int
	// Reads counts the queries that replicas answered, and Fallbacks the reads that went to the primary instead.
	Reads, Fallbacks int64
}

// AddReplicas lets AsOf use these standbys, once WatchReplicas has checked them. It connects to none yet.
func (db *DB) AddReplicas(urls []string) error {
	if len(urls) > 0 && !db.postgres {
		return errors.New("read replicas need PostgreSQL, and the database is SQLite")
	}
	if len(urls) > 0 && db.citus {
		return errors.New("read replicas do not go with Citus, whose workers share the reading")
	}
	for i, url := range urls {
		connector, err := sqldb.Connector(url)
		if err != nil {
			return fmt.Errorf("replica %d: %w", i+1, err)
		}
		db.replicas.all = append(db.replicas.all, &replica{pool: pipelinedPool(connector, db.pool.Stats().MaxOpenConnections)})
	}
	return nil
}

func (rs *replicas) close() (err error) {
	for _, r := range rs.all {
		err = errors.Join(err, r.pool.Close())
	}
	return err
}

// WatchReplicas keeps track of which replicas keep up with the log's head, until life ends.
func (db *DB) WatchReplicas(life context.Context, head func() Head, logger *slog.Logger) {
	var watches sync.WaitGroup
	defer watches.Wait()
	for i, r := range db.replicas.all {
		watches.Go(func() {
			for failing, more := false, true; more; more = pause.For(life, replicaInterval) {
				err := r.query(life, head(), nil)
				if r.usable.Store(err == nil); err != nil && !failing && life.Err() == nil {
					logger.Warn("a replica is not used, and its reads go to the primary", "replica", i+1, "error", err)
				} else if err == nil && failing {
					logger.Info("a replica is used again", "replica", i+1)
				}
				failing = err != nil
			}
		})
	}
}

// ReplicaStats returns the current figures, without I/O.
func (db *DB) ReplicaStats() ReplicaStats {
	rs := &db.replicas
	return ReplicaStats{len(rs.usable()), rs.reads.Load(), rs.fallbacks.Load()}
}

func (rs *replicas) usable() (found []*replica) {
	for _, r := range rs.all {
		if r.usable.Load() {
			found = append(found, r)
		}
	}
	return found
}

// AsOf returns the queries of one request, which must be run one at a time. Each query sees every commit up
// to head, and everything that an earlier query saw. The queries stay on one replica until that fails or
// falls behind, and then move to the primary.
func (db *DB) AsOf(head Head) Queries {
	q, rs := db.Queries, &db.replicas
	if usable := rs.usable(); len(usable) > 0 {
		q.standby = &standbyRead{rs, usable[rs.turn.Add(1)%uint64(len(usable))], head}
	} else if len(rs.all) > 0 {
		rs.fallbacks.Add(1)
	}
	return q
}

// OnReplica reports whether the next query is meant for a replica.
func (q Queries) OnReplica() bool { return q.standby != nil && q.standby.chosen != nil }

// standbyRead is one request's use of a replica.
type standbyRead struct {
	*replicas
	// chosen is nil once the request has gone over to the primary.
	chosen *replica
	head   Head
}

// try runs a query on the replica. If answered is false, the query has delivered no row, and the primary must
// run it.
func (s *standbyRead) try(ctx context.Context, q *bufferedQuery) (answered bool, err error) {
	if err = s.chosen.query(ctx, s.head, q); err == nil {
		s.reads.Add(1)
		return true, q.scanErr
	}
	if ctx.Err() != nil { // The caller has left, which says nothing about the replica.
		return true, err
	}
	s.chosen.usable.Store(false)
	s.chosen = nil
	s.fallbacks.Add(1)
	return false, nil
}

// query waits a little for the replica to reach head, and runs q there, if it is not nil.
func (r *replica) query(ctx context.Context, head Head, q *bufferedQuery) error {
	ctx, cancel := context.WithTimeout(ctx, replicaTimeout)
	defer cancel()
	err := q.run(ctx, r.pool, head)
	for wait, until := time.Millisecond, time.Now().Add(replicaWait); errors.Is(err, errBehind) && time.Now().Before(until) && pause.For(ctx, wait); wait += wait / 2 {
		if err = (*bufferedQuery)(nil).run(ctx, r.pool, head); err == nil && q != nil {
			return q.run(ctx, r.pool, head)
		}
	}
	return err
}

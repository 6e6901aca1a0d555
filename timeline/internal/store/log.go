package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

const (
	// CommitsAtOnce is the most rows that Commits returns.
	CommitsAtOnce = 256
	// inquiryTimeout bounds the wait to learn what became of a commit.
	inquiryTimeout = 5 * time.Second
)

// Head is the state of the change log after a commit.
type Head struct {
	// Seq is the number of the last change.
	Seq int64
	// Stamp is random, and tells this commit from any other with the same Seq.
	Stamp int64
	// Epoch is random, and changes when the database is found to have gone back
	// in time. Numbers from different epochs cannot be compared.
	Epoch int64
	// Clock is the latest time that any writer has seen, in Unix milliseconds.
	Clock int64
	// Lag is the furthest that a new tweet's time has ever been from Clock, in milliseconds.
	Lag int64
}

// Commit is a row of the change log.
type Commit struct {
	Head
	// At is the writer's time in Unix milliseconds, or 0.
	At   int64
	Body []byte
}

// Head returns the state of the log, which is zero in a new database.
func (q Queries) Head(ctx context.Context) (h Head, err error) {
	err = q.one(ctx, query(`SELECT seq, stamp, epoch, clock, lag FROM tl_changes ORDER BY seq DESC LIMIT 1`), &h.Seq, &h.Stamp, &h.Epoch, &h.Clock, &h.Lag)
	return h, err
}

// Commits returns the rows of the log from seq on. The row at seq itself comes
// without its body.
func (q Queries) Commits(ctx context.Context, seq int64) (commits []Commit, err error) {
	var c Commit
	err = q.each(ctx, query(`SELECT seq, stamp, epoch, clock, lag, at, CASE WHEN seq > $1 THEN body END
		FROM tl_changes WHERE seq >= $1 ORDER BY seq LIMIT $2`, seq, CommitsAtOnce),
		func() { commits = append(commits, c) }, &c.Seq, &c.Stamp, &c.Epoch, &c.Clock, &c.Lag, &c.At, &c.Body)
	if err == nil && len(commits) > 0 && commits[len(commits)-1].Seq != seq {
		err = q.Settle(ctx)
	}
	return commits, err
}

// Append is what a transaction adds to the log. Times are in Unix milliseconds.
type Append struct {
	Changes int
	Body    []byte
	At      int64
	// Batch identifies the transaction's new tweets, as in Place, or is 0 if it has none. Earliest and Latest
	// bound their times.
	Batch, Earliest, Latest int64
	// If the log is empty or in OldEpoch, NewEpoch begins. Both are 0 for most writes.
	OldEpoch, NewEpoch int64
	// After is the number of any change that was committed before this transaction.
	After int64
}

// after returns the head that follows h. The function tl_append does the same.
func (a *Append) after(h Head, stamp int64) Head {
	h.Seq, h.Stamp, h.Clock = h.Seq+int64(a.Changes), stamp, max(h.Clock, a.At)
	if h.Epoch == 0 || h.Epoch == a.OldEpoch {
		h.Epoch = a.NewEpoch
	}
	if a.Batch != 0 {
		h.Lag = max(h.Lag, h.Clock-a.Earliest, a.Latest-h.Clock)
	}
	return h
}

// Log makes the transaction append a row to the change log when it commits.
func (t *Tx) Log(a Append) { t.append = &a }

func (t *Tx) commitWithLog(ctx context.Context) error {
	a := t.append
	if t.postgres {
		// The append and the commit travel in one message, so the lock that all writers
		// share is never held while PostgreSQL waits for a client.
		return t.pipe.exec(ctx, fmt.Sprintf(`SELECT tl_append(%d, %d, %d, %d, %d, %d, %d, %d, decode('%x', 'hex')); commit`,
			a.Changes, t.stamp, a.At, a.Batch, a.Earliest, a.Latest, a.OldEpoch, a.NewEpoch, a.Body))
	}
	before, err := t.Head(ctx)
	if err != nil {
		return err
	}
	h := a.after(before, t.stamp)
	statements := []statement{query(`INSERT INTO tl_changes VALUES ($1, $2, $3, $4, $5, $6, $7)`, h.Seq, h.Stamp, h.Epoch, h.Clock, h.Lag, a.At, a.Body)}
	if a.Batch != 0 {
		statements = append(statements, query(`INSERT INTO tl_batches VALUES ($1, $2)`, a.Batch, before.Seq))
	}
	if err := t.exec(ctx, statements...); err != nil {
		return err
	}
	return t.tx.Commit()
}

// committed finds out whether a commit whose reply was lost took effect. Taking
// the transaction's own lock waits until that is settled.
func (t *Tx) committed(ctx context.Context, pool *sql.DB) (found bool) {
	ctx, cancel := context.WithTimeout(ctx, inquiryTimeout)
	defer cancel()
	inquiry := &Tx{Queries: Queries{postgres: true}, stamp: t.stamp, instance: t.instance}
	_ = inquiry.run(ctx, pool, func(*Tx) error { // On failure the outcome stays unknown.
		return inquiry.one(ctx, query(`SELECT true FROM tl_changes WHERE seq > $1 AND stamp = $2 LIMIT 1`, t.append.After, t.stamp), &found)
	})
	return found
}

// Start is what a write needs before it can give out ids.
type Start struct {
	// Seq and Clock are those of the log's head.
	Seq, Clock int64
	// Now is the database's time.
	Now time.Time
	// Serials are numbers that no other transaction gets, in rising order.
	Serials []int64
}

// Start reads the head of the log and the clock, and takes n serial numbers.
func (t *Tx) Start(ctx context.Context, n int) (s Start, err error) {
	if t.postgres {
		var serial int64
		err = t.each(ctx, query(`SELECT coalesce(h.seq, 0), coalesce(h.clock, 0), statement_timestamp(), CASE WHEN $1 > 0 THEN nextval('tl_serial') ELSE 0 END
			FROM (SELECT max(seq) AS seq, max(clock) AS clock FROM (SELECT seq, clock FROM tl_changes ORDER BY seq DESC LIMIT 1) newest) h,
			generate_series(1, greatest($1, 1))`, n), func() { s.Serials = append(s.Serials, serial) }, &s.Seq, &s.Clock, &s.Now, &serial)
		return s, err
	}
	head, err := t.Head(ctx)
	var last int64
	if err == nil && n > 0 {
		err = t.one(ctx, query(`UPDATE tl_serial SET last = last + $1 RETURNING last`, n), &last)
	}
	s = Start{Seq: head.Seq, Clock: head.Clock, Now: time.Now()} // SQLite runs in this process.
	for serial := last - int64(n) + 1; serial <= last; serial++ {
		s.Serials = append(s.Serials, serial)
	}
	return s, err
}

// SweepLog deletes up to limit of the oldest rows, stopping at the first that was
// written between two times. It keeps what any consumer has yet to read, and the
// newest row, which holds the head.
func (t *Tx) SweepLog(ctx context.Context, from, until time.Time, limit int) (deleted int, err error) {
	gone, err := column[int64](ctx, t.Queries, query(`DELETE FROM tl_changes WHERE seq < (SELECT min(seq) FROM (
		SELECT min(seq) AS seq FROM tl_consumers
		UNION ALL SELECT (SELECT seq FROM tl_changes ORDER BY seq LIMIT 1 OFFSET $3)
		UNION ALL SELECT (SELECT seq FROM tl_changes WHERE at BETWEEN $1 AND $2 ORDER BY seq LIMIT 1)) kept) RETURNING seq`,
		from.UnixMilli(), until.UnixMilli(), limit))
	return len(gone), err
}

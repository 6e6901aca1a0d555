package eventlog

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/platform/tracing"
)

// Append adds a record if its guards allow, and returns once the record is durable. After
// fault.Unavailable the record may or may not have been added, and only a guard makes it safe to try
// again.
func (l *Log) Append(ctx context.Context, a record.Append) (_ record.Receipt, err error) {
	r := &request{Append: a, done: make(chan struct{})}
	_, r.wait = tracing.Start(ctx, tracing.Commit, "wait for commit")
	defer func() { r.wait.End(err) }()
	if !l.queue.add(r) {
		return record.Receipt{}, fault.Unavailable.New("events are arriving faster than the database can store them")
	}
	for {
		select {
		case <-r.done:
			return r.receipt, r.err
		case <-ctx.Done():
			l.queue.withdraw(r)
			return record.Receipt{}, unavailable(ctx.Err())
		case l.queue.leader <- struct{}{}:
			select {
			case <-r.done:
			default: // The others' records do not depend on this caller staying.
				l.commit(context.WithoutCancel(ctx), l.queue.take())
			}
			<-l.queue.leader
		}
	}
}

// commit writes the records whose guards pass as one record, and answers the whole group.
func (l *Log) commit(ctx context.Context, group []*request) {
	var shared tracing.Shared
	for _, r := range group {
		shared.Join(r.wait)
	}
	ctx, cancel := context.WithTimeout(shared.Attach(ctx), callTimeout)
	defer cancel()
	// Every instance takes the guards' locks in one order.
	slices.SortStableFunc(group, func(a, b *request) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Cursor, b.Cursor)) })
	part, pos := int(l.writePartitions[0].Load()), int64(0)
	var joined record.Record
	err := l.atomically(ctx, group, func(tx sqldb.Querier) (err error) {
		var passed []record.Record
		for _, r := range group {
			if err := l.guard(ctx, tx, r); err != nil {
				return err
			}
			if r.err != nil && r.needsOwnTx() {
				return r.err
			}
			if r.err == nil && !r.receipt.Replayed && len(r.Data) > 0 {
				passed = append(passed, r.Record)
			}
		}
		if len(passed) > 0 {
			joined = record.Join(passed)
			pos, err = l.insert(ctx, tx, part, joined)
		}
		return err
	})
	if err == nil && len(joined.Data) > 0 {
		l.tail.add(part, pos, joined.Data)
		if pos != l.followingPos {
			l.interruptions++
		}
		l.followingPos = pos + 1
	}
	for _, r := range group {
		if r.err == nil && !r.receipt.Replayed {
			r.receipt.Interruptions = l.interruptions
		}
		if err != nil { // Even a refusal may have rested on another's write that is now undone.
			r.receipt, r.err = record.Receipt{}, unavailable(err)
		}
		close(r.done)
	}
}

// atomically runs a group's writes in a transaction, unless they are one statement anyway.
func (l *Log) atomically(ctx context.Context, group []*request, write func(sqldb.Querier) error) error {
	if l.db.Postgres && !slices.ContainsFunc(group, (*request).guarded) {
		return write(l.db.Write)
	}
	return l.db.Tx(ctx, func(tx *sql.Tx) error { return write(tx) })
}

// AppendTx adds a record inside the caller's transaction, on the same database.
// It locks one partition until that ends, so it is best made the last statement.
func (l *Log) AppendTx(ctx context.Context, tx *sql.Tx, r record.Record) error {
	part := int(l.writePartitions[1].Load())
	pos, err := l.insert(ctx, tx, part, r)
	if err == nil && r.Transient {
		err = l.noteTransient(ctx, tx, part, pos)
	}
	return err
}

func (l *Log) insert(ctx context.Context, tx sqldb.Querier, part int, r record.Record) (pos int64, err error) {
	const (
		advance = `UPDATE tl_log_partitions SET next_pos = next_pos + 1 WHERE part = $1 RETURNING next_pos - 1 AS pos`
		insert  = `INSERT INTO tl_log (part, stored_at, min_minute, max_minute, data, pos) `
	)
	if full := l.diskFull.Load(); part < 0 && full != nil { // There has been no room to lease a partition.
		return 0, unavailable(*full)
	}
	reached := l.rewinds.of(part)
	defer func() {
		if err == nil && pos < reached {
			l.rewinds.mu.Lock()
			defer l.rewinds.mu.Unlock()
			l.rewind(part, pos)
		}
	}()
	args := []any{part, l.Now().UnixMilli(), r.MinMinute, r.MaxMinute, record.Seal(r.Data)}
	if l.db.Postgres {
		err = tx.QueryRowContext(ctx, `WITH p AS (`+advance+`) `+insert+`SELECT $1, $2, $3, $4, $5, pos FROM p RETURNING pos`, args...).Scan(&pos)
		return pos, err
	}
	if err = tx.QueryRowContext(ctx, advance, part).Scan(&pos); err == nil {
		_, err = tx.ExecContext(ctx, insert+`VALUES ($1, $2, $3, $4, $5, $6)`, append(args, pos)...)
	}
	return pos, err
}

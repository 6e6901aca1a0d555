package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/stdlib"
)

const (
	// MinConns is the fewest connections that a DB works with: one holds the lock of a
	// migration, or a Snapshot, while another writes.
	MinConns     = 2
	defaultConns = 16
	// connIdleTime is how long a connection is kept unused. A pooler in session mode
	// cannot give it to another client meanwhile.
	connIdleTime = 30 * time.Second
)

// A transaction whose instance has frozen or lost its machine would keep its locks
// until TCP gives up, hours later. So the server ends one that has stood idle,
// unless it is of a kind that must wait and holds up no writer.
const (
	limitIdle = `idle_in_transaction_session_timeout = '15s'`
	allowIdle = `SET LOCAL idle_in_transaction_session_timeout = 0`
)

// isReadOnly is SQL for whether the server refuses writes.
const isReadOnly = `current_setting('transaction_read_only') = 'on'`

// Pool returns a pool of up to conns connections. It connects only when first used.
func Pool(connector driver.Connector, conns int) *sql.DB {
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(conns)
	pool.SetMaxIdleConns(conns)
	pool.SetConnMaxIdleTime(connIdleTime)
	return pool
}

// openPostgres connects to the first of the URL's hosts that takes writes. If none does, a caller that only
// reads gets the first that answers. Even a reader prefers the primary, because after a failover the first
// host that answers may be an old primary whose data no longer changes.
func openPostgres(ctx context.Context, url string, m mode) (*DB, error) {
	db, err := openThrough(ctx, PrimaryConnector, url, m)
	if m.writes || !errors.Is(err, ErrReadOnly) {
		return db, err
	}
	return openThrough(ctx, Connector, url, m)
}

func openThrough(ctx context.Context, connect func(string, ...stdlib.OptionOpenDB) (driver.Connector, error), url string, m mode) (*DB, error) {
	connector, err := connect(url)
	if err != nil {
		return nil, err
	}
	pool := Pool(poolerConnector{connector}, m.conns)
	db := &DB{Read: pool, Write: pool, Postgres: true, close: pool.Close, snapshots: make(chan struct{}, max(1, m.conns-2))}
	if err = pool.PingContext(ctx); err != nil {
		err = fmt.Errorf("cannot reach PostgreSQL: %w", err)
	} else {
		err = m.prepare(db, ctx)
	}
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return db, nil
}

// CheckWritable returns ErrReadOnly if PostgreSQL takes no writes, and another error if
// it does not answer. It asks nothing of SQLite.
func (db *DB) CheckWritable(ctx context.Context) error {
	if !db.Postgres {
		return nil
	}
	var readOnly bool
	if err := db.Write.QueryRowContext(ctx, `SELECT `+isReadOnly).Scan(&readOnly); err != nil || !readOnly {
		return err
	}
	return ErrReadOnly
}

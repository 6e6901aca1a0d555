package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// poolerConnector makes a connection through a pooler behave as a direct one does.
type poolerConnector struct{ driver.Connector }

func (c poolerConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if inner, ok := conn.(*stdlib.Conn); ok && pooled(inner.Conn().PgConn()) {
		return pooledConn{inner}, nil
	}
	return conn, err
}

// pooledConn gives each transaction the settings that startSession gives a whole session.
type pooledConn struct{ *stdlib.Conn }

func (c pooledConn) BeginTx(ctx context.Context, opts driver.TxOptions) (driver.Tx, error) {
	level := sql.IsolationLevel(opts.Isolation)
	if level == sql.LevelDefault {
		level = sql.LevelReadCommitted
	}
	begin := `BEGIN ISOLATION LEVEL ` + level.String()
	if opts.ReadOnly {
		begin += ` READ ONLY`
	}
	tx, err := c.Conn.Conn().BeginTx(ctx, pgx.TxOptions{BeginQuery: begin + `; SET LOCAL ` + limitIdle})
	if err != nil {
		return nil, err
	}
	return pooledTx{ctx, tx}, nil
}

type pooledTx struct {
	ctx context.Context
	tx  pgx.Tx
}

func (t pooledTx) Commit() error { return t.tx.Commit(t.ctx) }

func (t pooledTx) Rollback() error { return t.tx.Rollback(t.ctx) }

// needsTx reports whether a statement may write outside any transaction. It would run at
// the database's default isolation, and could then fail just for meeting another writer.
func (c pooledConn) needsTx(statement string) bool {
	const idle = 'I'
	return c.Conn.Conn().PgConn().TxStatus() == idle && !strings.HasPrefix(statement, "SELECT")
}

func (c pooledConn) ExecContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	if !c.needsTx(statement) {
		return c.Conn.ExecContext(ctx, statement, args)
	}
	tx, err := c.BeginTx(ctx, driver.TxOptions{})
	if err != nil {
		return nil, err
	}
	result, err := c.Conn.ExecContext(ctx, statement, args)
	return result, commitUnlessFailed(tx, err)
}

func (c pooledConn) QueryContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Rows, error) {
	if !c.needsTx(statement) {
		return c.Conn.QueryContext(ctx, statement, args)
	}
	tx, err := c.BeginTx(ctx, driver.TxOptions{})
	if err != nil {
		return nil, err
	}
	rows, err := c.Conn.QueryContext(ctx, statement, args)
	if err != nil {
		return nil, commitUnlessFailed(tx, err)
	}
	return committingRows{rows, sync.OnceValue(func() error { return commitUnlessFailed(tx, rows.Close()) })}, nil
}

// commitUnlessFailed commits, unless the transaction's statement has failed with err.
func commitUnlessFailed(tx driver.Tx, err error) error {
	if err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

// committingRows commits its statement's transaction when the rows end or are closed.
type committingRows struct {
	driver.Rows
	commit func() error
}

func (r committingRows) Close() error { return r.commit() }

// Next reports a commit that fails, since database/sql ignores what Close returns after the last row.
func (r committingRows) Next(dest []driver.Value) error {
	err := r.Rows.Next(dest)
	if errors.Is(err, io.EOF) {
		if err := r.commit(); err != nil {
			return err
		}
	}
	return err
}

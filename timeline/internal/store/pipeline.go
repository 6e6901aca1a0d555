package store

import (
	"context"
	"database/sql"
	"database/sql/driver"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

// pipeline sends statements to PostgreSQL in as few round trips as it can, since a
// round trip costs more than most of these statements do. A statement whose result
// nobody reads waits for the next one that has a result.
type pipeline struct {
	conn   *sql.Conn
	queued pgx.Batch
	// failure is the first error. Nothing is sent after it, since the transaction may not even have begun.
	failure error
}

// query sends the queued statements and a query, and calls row after scanning each row into dest.
func (p *pipeline) query(ctx context.Context, text string, args []any, row func(), dest []any) error {
	p.queued.Queue(text, args...).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, dest, func() error { row(); return nil })
		return err
	})
	return p.flush(ctx)
}

// exec runs a statement at once, after the queued ones.
func (p *pipeline) exec(ctx context.Context, text string, args ...any) error {
	if err := p.flush(ctx); err != nil {
		return err
	}
	p.failure = p.conn.Raw(func(conn any) error {
		_, err := conn.(pipelinedConn).Conn.Conn().Exec(ctx, text, args...)
		return err
	})
	return p.failure
}

func (p *pipeline) flush(ctx context.Context) error {
	batch := p.queued
	if p.queued = (pgx.Batch{}); batch.Len() > 0 && p.failure == nil {
		p.failure = p.conn.Raw(func(conn any) error { return conn.(pipelinedConn).Conn.Conn().SendBatch(ctx, &batch).Close() })
	}
	return p.failure
}

// pipelinedPool returns a pool whose connections can serve a pipeline.
func pipelinedPool(connector driver.Connector, conns int) *sql.DB {
	return sqldb.Pool(pipelinedConnector{connector}, conns)
}

type pipelinedConnector struct{ driver.Connector }

func (c pipelinedConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return pipelinedConn{conn.(*stdlib.Conn)}, nil
}

// pipelinedConn leaves BEGIN and COMMIT to the pipeline, where they travel with other
// statements. Its sql.Tx only gives the hook a way in, and undoes what is unfinished.
type pipelinedConn struct{ *stdlib.Conn }

func (c pipelinedConn) BeginTx(ctx context.Context, _ driver.TxOptions) (driver.Tx, error) {
	return pipelinedTx{ctx, c.Conn.Conn()}, nil
}

type pipelinedTx struct {
	ctx  context.Context
	conn *pgx.Conn
}

func (t pipelinedTx) Commit() error { return t.end("commit") }

func (t pipelinedTx) Rollback() error { return t.end("rollback") }

func (t pipelinedTx) end(command string) error {
	const idle = 'I'
	if t.conn.PgConn().TxStatus() == idle {
		return nil
	}
	_, err := t.conn.Exec(t.ctx, command)
	if err != nil {
		_ = t.conn.Close(t.ctx) // It must not go back to the pool inside a transaction.
	}
	return err
}

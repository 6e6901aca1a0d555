package sqldb

import (
	"context"
	"database/sql/driver"

	"github.com/trendline/trendline/internal/platform/tracing"
)

// tracedConnector makes connections that make a step of each statement.
type tracedConnector struct{ driver.Connector }

func (c tracedConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return tracedConn{conn.(sqliteConn)}, nil
}

// sqliteConn is what the driver's documentation asks a wrapper to pass on.
type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

type tracedConn struct{ sqliteConn }

func (c tracedConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	step := tracing.Statement(ctx, "sqlite", query)
	result, err := c.sqliteConn.ExecContext(ctx, query, args)
	step.End(err)
	return result, err
}

func (c tracedConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	step := tracing.Statement(ctx, "sqlite", query)
	rows, err := c.sqliteConn.QueryContext(ctx, query, args)
	if err != nil || step == (tracing.Step{}) {
		step.End(err)
		return rows, err
	}
	return tracedRows{rows, step}, nil
}

// tracedRows ends its step when it is closed, since SQLite runs a query as its rows are read.
type tracedRows struct {
	driver.Rows
	step tracing.Step
}

func (r tracedRows) Close() error {
	err := r.Rows.Close()
	r.step.End(err)
	return err
}

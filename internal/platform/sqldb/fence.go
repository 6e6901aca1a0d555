package sqldb

import (
	"context"
	"database/sql/driver"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// madeKey holds, in a connection's custom data, when the connection was made.
	madeKey = "made"
	// pooledLifetime is how long a connection through a pooler is used. It is short because the pooler need
	// not report that the server behind it has become read-only.
	pooledLifetime = time.Minute
)

// foundReadOnly maps a server's address to when a connection of any pool last found it to be read-only.
//
// An idle connection hears of that only in the reply to its next statement. If a standby has been promoted
// meanwhile, that reply lacks commits which other connections have already seen.
var foundReadOnly sync.Map

func addressOf(conn *pgconn.PgConn) string { return conn.Conn().RemoteAddr().String() }

func noteReadOnly(conn *pgconn.PgConn) { foundReadOnly.Store(addressOf(conn), time.Now()) }

// dropReadOnly gives up a connection whose server has been fenced off since it was made.
// PostgreSQL reports that setting by itself, from version 14, but a pooler need not pass it on.
func dropReadOnly(_ context.Context, pgxConn *pgx.Conn) error {
	conn := pgxConn.PgConn()
	made := conn.CustomData()[madeKey].(time.Time)
	if !pooled(conn) && conn.ParameterStatus("default_transaction_read_only") == "on" {
		noteReadOnly(conn)
		return driver.ErrBadConn
	}
	if at, found := foundReadOnly.Load(addressOf(conn)); found && made.Before(at.(time.Time)) {
		return driver.ErrBadConn
	}
	if pooled(conn) && time.Since(made) > pooledLifetime {
		return driver.ErrBadConn
	}
	return nil
}

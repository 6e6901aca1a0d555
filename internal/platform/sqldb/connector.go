package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// ErrReadOnly reports a server that answers, but takes no writes.
var ErrReadOnly = errors.New("the database takes no writes: it is a standby, or default_transaction_read_only is on")

// Connector returns what connects to the PostgreSQL at url, which may be a standby.
// Its connections are of the type *stdlib.Conn.
func Connector(url string, options ...stdlib.OptionOpenDB) (driver.Connector, error) {
	return newConnector(url, false, options)
}

// PrimaryConnector is Connector, but takes the first of the URL's hosts that accepts
// writes. A connection that is kept to any other would outlast a failover.
func PrimaryConnector(url string, options ...stdlib.OptionOpenDB) (driver.Connector, error) {
	return newConnector(url, true, append(options, stdlib.OptionResetSession(dropReadOnly)))
}

// connector uses named prepared statements until it finds a pooler at the address. A
// pooler may run each transaction in another session, which would not know the names.
type connector struct {
	driver.Connector
	unnamed     driver.Connector
	foundPooler atomic.Bool
}

func newConnector(url string, primary bool, options []stdlib.OptionOpenDB) (driver.Connector, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil { // The parser's message can quote the password.
		return nil, errors.New("the database URL does not parse; write postgres://user:password@host:5432/name, percent-encoding special characters")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	config.DialFunc, config.Tracer = dialer.DialContext, postgresTracer{}
	targetSessionAttrs := config.ValidateConnect
	config.ValidateConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		if err := startSession(ctx, conn, primary); err != nil || targetSessionAttrs == nil {
			return err
		}
		return targetSessionAttrs(ctx, conn)
	}
	named := stdlib.GetConnector(*config, options...)
	if strings.Contains(url, "default_query_exec_mode=") { // The operator has chosen.
		return named, nil
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	return &connector{Connector: named, unnamed: stdlib.GetConnector(*config, options...)}, nil
}

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	if !c.foundPooler.Load() {
		conn, err := c.Connector.Connect(ctx)
		if err != nil || !pooled(conn.(*stdlib.Conn).Conn().PgConn()) {
			return conn, err
		}
		c.foundPooler.Store(true)
		_ = conn.Close()
	}
	return c.unnamed.Connect(ctx)
}

// pooledKey is set in the custom data of a connection that goes through a pooler.
const pooledKey = "pooled"

func pooled(conn *pgconn.PgConn) bool { return conn.CustomData()[pooledKey] != nil }

// startSession checks a new connection. With primary, it refuses a server that takes no writes. It then marks
// a connection that goes through a pooler, and gives any other its session settings. Behind a pooler it sets
// nothing, since other clients may get the same session.
//
// A pooler is detected by the process id that it reports to its client, which is made up and so differs from
// pg_backend_pid(). Nothing shows whether a pooler is in session mode or in transaction mode.
func startSession(ctx context.Context, conn *pgconn.PgConn, primary bool) error {
	conn.CustomData()[madeKey] = time.Now()
	results, err := conn.Exec(ctx, `BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_backend_pid(), `+isReadOnly+`; COMMIT`).ReadAll()
	if err != nil {
		return err
	}
	switch row := results[1].Rows[0]; {
	case primary && string(row[1]) == "t":
		noteReadOnly(conn)
		return ErrReadOnly
	case string(row[0]) != strconv.FormatUint(uint64(conn.PID()), 10):
		conn.CustomData()[pooledKey] = true
		return nil
	}
	return conn.Exec(ctx, `SET default_transaction_isolation = 'read committed'; SET `+limitIdle).Close()
}

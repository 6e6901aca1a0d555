package timeline

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/trendline/trendline/internal/sqldb"
)

const (
	readConns      = 12
	logConns       = 2 // one for the writer, and one for the feed
	connectTimeout = 5 * time.Second
)

// sessionSettings suit statements that are all sets of index lookups. Planning
// each once saves more than running it costs, and ruling out the other plans keeps
// one that was made for an empty table from scanning a full one. The timeout
// frees the write lock from an instance that froze while holding it.
const sessionSettings = `SET plan_cache_mode = force_generic_plan; SET jit = off; SET max_parallel_workers_per_gather = 0;
	SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
	SET enable_material = off; SET enable_memoize = off; SET idle_in_transaction_session_timeout = '15s'`

// database is the store's connections. On PostgreSQL the log has its own, so that
// slow queries hold up neither commits nor the reads that need only the log.
type database struct {
	*sqldb.DB
	log   *sql.DB // reads the change log
	close func() error
}

func openDatabase(ctx context.Context, url string) (*database, error) {
	db, err := sqldb.Open(ctx, url)
	if err != nil {
		return nil, err
	}
	if !db.Postgres {
		return &database{DB: db, log: db.Read, close: db.Close}, nil
	}
	// Those connections have migrated the schema, with the server's own settings.
	config, err := pgx.ParseConfig(url)
	if err := errors.Join(err, db.Close()); err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	open := func(conns int) *sql.DB {
		pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, sessionSettings)
			return err
		}))
		pool.SetMaxOpenConns(conns)
		pool.SetMaxIdleConns(conns)
		return pool
	}
	read, write := open(readConns), open(logConns)
	return &database{DB: &sqldb.DB{Read: read, Write: write, Postgres: true}, log: write,
		close: func() error { return errors.Join(read.Close(), write.Close()) }}, nil
}

// Close releases the connections.
func (db *database) Close() error { return db.close() }

package timeline

import (
	"context"
	"database/sql"
	"errors"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

const (
	readConns = 12
	logConns  = 2 // one for the writer, and one for the feed
)

// sessionSettings suit statements that are all sets of index lookups. Planning
// each once saves more than running it costs, and ruling out the other plans keeps
// one that was made for an empty table from scanning a full one.
const sessionSettings = `SET plan_cache_mode = force_generic_plan; SET jit = off; SET max_parallel_workers_per_gather = 0;
	SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
	SET enable_material = off; SET enable_memoize = off`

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
	read, readErr := sqldb.Pool(url, readConns, sessionSettings)
	write, writeErr := sqldb.Pool(url, logConns, sessionSettings)
	if err := errors.Join(db.Close(), readErr, writeErr); err != nil {
		return nil, err
	}
	return &database{DB: &sqldb.DB{Read: read, Write: write, Postgres: true}, log: write,
		close: func() error { return errors.Join(read.Close(), write.Close()) }}, nil
}

// Close releases the connections.
func (db *database) Close() error { return db.close() }

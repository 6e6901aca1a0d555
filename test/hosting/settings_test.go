package hosting

import (
	"database/sql"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

func TestDefaultIsolationDoesNotMatter(t *testing.T) {
	t.Parallel()
	database := testserver.StartPostgres(t, "fsync=off", "default_transaction_isolation=repeatable read").NewDatabase(t)
	deploy(t, database, 2).workWithoutFailure()
	contendForOneRow(t, database)
}

// contendForOneRow updates a row in each way that a DB can, from many connections at once.
func contendForOneRow(t *testing.T, databaseURL string) {
	ctx := t.Context()
	db, err := sqldb.Open(ctx, databaseURL)
	testserver.Must(t, err)
	defer db.Close()
	_, err = db.Write.Exec(`CREATE TABLE counter AS SELECT 0 AS n`)
	testserver.Must(t, err)
	const add = `UPDATE counter SET n = n + $1 RETURNING n`
	var group errgroup.Group
	for range 25 {
		group.Go(func() error { _, err := db.Write.Exec(add, 1); return err })
		group.Go(func() error { return db.Write.QueryRow(add, 1).Scan(new(int)) })
		group.Go(func() error { _, err := sqldb.Column[int](ctx, db.Write, add, 1); return err })
		group.Go(func() error { return db.Tx(ctx, func(tx *sql.Tx) error { _, err := tx.Exec(add, 1); return err }) })
	}
	testserver.Must(t, group.Wait())
	if n, err := sqldb.Column[int](ctx, db.Read, `SELECT n FROM counter`); err != nil || n[0] != 100 {
		t.Fatalf("counted %v, %v", n, err)
	}
}

func TestPublicationOfAllTables(t *testing.T) {
	testserver.Long(t)
	t.Parallel()
	database := testserver.StartPostgres(t, "fsync=off", "wal_level=logical").NewDatabase(t)
	admin := connect(t, database)
	execute(t, admin, `CREATE PUBLICATION everything FOR ALL TABLES`)
	d := deploy(t, database, 1)
	d.Run(10)
	d.site.Archive()
	d.workWithoutFailure()
	if tables := column(t, admin, `SELECT relname FROM pg_class c WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND relreplident <> 'f'
		AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND (indisreplident OR indisprimary AND relreplident = 'd'))`); len(tables) > 0 {
		t.Errorf("%v have neither a primary key nor a replica identity", tables)
	}
}

func TestSmallestPool(t *testing.T) {
	t.Parallel()
	database := testserver.PostgresURL(t)
	d := deploy(t, database, 1, "--database-pool=5")
	d.workWithoutFailure()
	sessions := column(t, connect(t, database), `SELECT query FROM pg_stat_activity
		WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()`)
	if status := statusOf(t, d.instances[0]); len(sessions) > 5 || status != (databaseStatus{Up: true, Writable: true, Max: 5, Open: len(sessions)}) {
		t.Errorf("PostgreSQL has %d sessions, and the status is %+v", len(sessions), status)
	}
	for _, metric := range []string{"waits_total", "wait_seconds_total"} {
		if d.instances[0].Metric("trendline_database_pool_"+metric+`{pool="timeline_write"}`) == 0 {
			t.Errorf("%s is 0", metric)
		}
	}
}

func TestPoolBelowTheSmallestIsRefused(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), servertest.Binary(t), "serve", "--addr=127.0.0.1:0", "--data-dir", t.TempDir())
	cmd.Env = servertest.Environ("TRENDLINE_DATABASE_POOL=4")
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "TRENDLINE_DATABASE_POOL must be at least 5") {
		t.Fatalf("got %v: %s", err, out)
	}
}

package sqldb_test

import (
	"database/sql"
	"errors"
	"testing"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
)

func TestDirectConnectionPreparesItsStatements(t *testing.T) {
	db, err := sqldb.Open(t.Context(), testserver.PostgresURL(t))
	testserver.Must(t, err)
	defer db.Close()
	const query = `SELECT count(*) FROM pg_prepared_statements WHERE statement = $1`
	var prepared int
	if err := db.Read.QueryRow(query, query).Scan(&prepared); err != nil || prepared != 1 {
		t.Fatalf("got %d, %v", prepared, err)
	}
}

func TestSnapshotsLeaveAConnectionForWrites(t *testing.T) {
	db, err := sqldb.OpenPool(t.Context(), testserver.PostgresURL(t), sqldb.MinConns)
	testserver.Must(t, err)
	defer db.Close()
	const snapshots = 5
	began, written, ended := make(chan struct{}, snapshots), make(chan struct{}), make(chan error)
	for range snapshots {
		go func() {
			ended <- db.Snapshot(t.Context(), func(*sql.Tx) error {
				began <- struct{}{}
				<-written
				return nil
			})
		}()
	}
	<-began
	_, err = db.Write.Exec(`UPDATE tl_archive SET marker = marker`)
	close(written)
	for range snapshots {
		err = errors.Join(err, <-ended)
	}
	if waits := db.Write.Stats().WaitCount; err != nil || waits > 0 {
		t.Fatalf("%d waits for a connection, and %v", waits, err)
	}
}

// A connection learns that its server is fenced only from the reply to its next statement. By then a standby
// may have been promoted, so that reply would lack the newest commits.
func TestNoIdleConnectionReadsFromAServerThatIsKnownToBeFenced(t *testing.T) {
	server := testserver.StartPostgres(t)
	url := server.NewDatabase(t)
	connector, err := sqldb.PrimaryConnector(url)
	testserver.Must(t, err)
	idle, other := sql.OpenDB(connector), sql.OpenDB(connector)
	defer idle.Close()
	defer other.Close()
	read := func(db *sql.DB) error { return db.QueryRow(`SELECT 1`).Scan(new(int)) }
	testserver.Must(t, errors.Join(read(idle), read(idle), read(other)))

	server.AlterSystem(t, `default_transaction_read_only = on`)
	testserver.Eventually(t, func() error {
		if err := read(other); !errors.Is(err, sqldb.ErrReadOnly) {
			return errors.Join(errors.New("the server is not yet known to be fenced"), err)
		}
		return nil
	})
	if err := read(idle); !errors.Is(err, sqldb.ErrReadOnly) {
		t.Fatalf("got %v, want ErrReadOnly", err)
	}
}

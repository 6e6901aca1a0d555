package sqldb_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
)

func TestInstancesMigrateTogether(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		var group errgroup.Group
		for range 6 {
			group.Go(func() error {
				db, err := sqldb.Open(t.Context(), url)
				if err != nil {
					return err
				}
				defer db.Close()
				var rows int
				return db.Read.QueryRow(`SELECT count(*) FROM tl_log`).Scan(&rows)
			})
		}
		if err := group.Wait(); err != nil {
			t.Fatal(err)
		}
	})
}

func TestNewerDatabaseIsRefused(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		db, err := sqldb.Open(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := db.Write.Exec(`INSERT INTO tl_schema (version_id, is_applied) VALUES (999, true)`); err != nil {
			t.Fatal(err)
		}
		db.Close()
		if _, err = sqldb.Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), "schema version 999") {
			t.Fatalf("got %v", err)
		}
	})
}

func TestReaderMigratesNothing(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		for range 2 { // The first try has created nothing for the second to find.
			if _, err := sqldb.OpenExisting(t.Context(), url); !errors.Is(err, sqldb.ErrNoDatabase) {
				t.Fatalf("an empty address gave %v", err)
			}
		}
		for _, step := range []struct {
			open   func(context.Context, string) (*sqldb.DB, error)
			change string
		}{{sqldb.Open, `SELECT 1`}, {sqldb.OpenExisting, `DELETE FROM tl_schema WHERE version_id > 1`}} {
			db, err := step.open(t.Context(), url)
			testserver.Must(t, err)
			_, err = db.Write.Exec(step.change)
			testserver.Must(t, errors.Join(err, db.Close()))
		}
		if _, err := sqldb.OpenExisting(t.Context(), url); err == nil || !strings.Contains(err.Error(), "schema version 1, ") {
			t.Fatalf("an older database gave %v", err)
		}
	})
}

func TestBadURLHidesItsPassword(t *testing.T) {
	for _, url := range []string{"postgres://me:hunter2@127.0.0.1:port/db", "mysql://me:hunter2@127.0.0.1/db"} {
		if _, err := sqldb.Open(t.Context(), url); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

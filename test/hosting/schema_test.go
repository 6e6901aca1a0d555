package hosting

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
)

const exposureWarning = "are readable by roles"

// likeSupabase returns a database named postgres in which a role anon gets every table that
// its owner makes in public. The owner, who may create roles, is no superuser.
func likeSupabase(t *testing.T) (ownerURL string) {
	server := testserver.StartPostgres(t, "fsync=off")
	execute(t, connect(t, server.NewDatabase(t)), `CREATE ROLE anon; CREATE ROLE postgres LOGIN CREATEROLE;
		CREATE ROLE superuser LOGIN SUPERUSER; ALTER DATABASE postgres OWNER TO postgres`)
	url := "postgres://superuser@" + server.Addr + "/postgres?sslmode=disable"
	// The manual's role has the name of the test server's own.
	execute(t, connect(t, url), `ALTER ROLE trendline RENAME TO bootstrap`)
	ownerURL = strings.Replace(url, "superuser", "postgres", 1)
	execute(t, connect(t, ownerURL), `GRANT USAGE ON SCHEMA public TO anon; ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO anon`)
	return ownerURL
}

// followManual runs the block of SQL in docs/postgresql.md that starts with a comment.
func followManual(t *testing.T, conn *pgx.Conn, comment string) {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(testserver.Root(), "docs", "postgresql.md"))
	testserver.Must(t, err)
	_, rest, found := strings.Cut(string(page), "```sql\n-- "+comment+"\n")
	if !found {
		t.Fatalf("the manual has no block %q", comment)
	}
	block, _, _ := strings.Cut(rest, "```")
	execute(t, conn, block)
}

func wantOnlySchema(t *testing.T, conn *pgx.Conn, want string) {
	t.Helper()
	if got := column(t, conn, `SELECT relnamespace::regnamespace::text FROM pg_class WHERE relname LIKE 'tl\_%'
		UNION SELECT pronamespace::regnamespace::text FROM pg_proc WHERE proname LIKE 'tl\_%'`); !slices.Equal(got, []string{want}) {
		t.Errorf("the tables and functions are in %v, want %s", got, want)
	}
}

func TestTablesInPublicAreReportedAndCanMove(t *testing.T) {
	testserver.Long(t)
	t.Parallel()
	ownerURL := likeSupabase(t)
	d := deploy(t, ownerURL, 1)
	if d.Run(10); !d.instances[0].Logged(exposureWarning) {
		t.Error("no warning that anon can read the tables")
	}
	d.instances[0].Stop(syscall.SIGTERM)

	owner := connect(t, ownerURL)
	followManual(t, owner, "A role and a schema for Trendline")
	d.site.Storage.DatabaseURL = strings.Replace(ownerURL, "postgres@", "trendline@", 1)
	if _, err := sqldb.Open(t.Context(), d.site.Storage.DatabaseURL); err == nil || !strings.Contains(err.Error(), `tables are in "public"`) {
		t.Fatalf("a start before the move gave %v", err)
	}
	followManual(t, owner, "Move the tables out of public")
	if d.site.Start().Logged(exposureWarning) {
		t.Error("a warning after the move")
	}
	d.Run(10)
	d.Verify(time.Now())
	wantOnlySchema(t, owner, "trendline")
}

func TestSchemaInTheURLIsCreated(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]string{"Feeds": "feeds", "%22My%20feeds%22": `"My feeds"`, "%22$user%22": "trendline", "absent,public": "public"} {
		database := testserver.PostgresURL(t)
		db, err := sqldb.Open(t.Context(), database+"&search_path="+path)
		testserver.Must(t, err)
		testserver.Must(t, db.Close())
		wantOnlySchema(t, connect(t, database), want)
	}
}

//go:build scale

package hosting

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

func startPair(t *testing.T) (primary *testserver.Postgres, standby *testserver.Standby, databaseURL string) {
	primary = testserver.StartPostgres(t, "fsync=off")
	databaseURL = primary.NewDatabase(t)
	return primary, primary.StartStandby(t), databaseURL
}

// wantNoWrites checks that every instance refuses writes, and says so.
func (d *deployment) wantNoWrites() {
	d.t.Helper()
	for _, i := range d.instances {
		for _, r := range []rig.Request{probeTweet, probeEvent, {Method: http.MethodGet, Path: "/readyz"}} {
			if reply := i.Do(r); reply.Status != http.StatusServiceUnavailable {
				d.t.Fatalf("%s %s: got %s, want 503", r.Method, r.Path, reply)
			}
		}
		if statusOf(d.t, i).Writable || i.Metric("trendline_database_writable") != 0 {
			d.t.Fatal("the status or the metrics say that the database takes writes")
		}
	}
}

// awaitReadOnly waits until every instance names the cause of its not being ready.
func (d *deployment) awaitReadOnly() {
	d.t.Helper()
	for _, i := range d.instances {
		d.Until(func() error {
			reply := i.Get("/readyz")
			return rig.Want(strings.Contains(string(reply.Body), "it is a standby"), "/readyz: %s", reply)
		})
	}
}

// awaitWrites waits until every instance takes writes and says so, and logs how long that took.
func (d *deployment) awaitWrites() {
	d.t.Helper()
	began := time.Now()
	for _, i := range d.instances {
		d.Until(func() error {
			return cmp.Or(i.Do(probeTweet).Decode(new(any)), i.Do(probeEvent).Decode(new(any)), i.Get("/readyz").Decode(new(any)),
				rig.Want(statusOf(d.t, i).Writable, "the status says that the database takes no writes"))
		})
	}
	d.t.Logf("writes were back after %v", time.Since(began).Round(time.Millisecond))
}

func TestScaleAddressPointsAtAStandbyForAWhile(t *testing.T) {
	t.Parallel()
	for _, pooler := range []bool{false, true} {
		t.Run(map[bool]string{false: "direct", true: "behind a pooler"}[pooler], func(t *testing.T) {
			t.Parallel()
			primary, standby, database := startPair(t)
			address := testserver.StartProxy(t, primary.Addr)
			if database = testserver.WithHost(database, address.Addr); pooler {
				database = testserver.StartPgBouncer(t, database, "pool_mode=transaction")
			}
			d := deploy(t, database, 2)
			d.Start()
			d.Advance(10)
			standby.CatchUp(t)
			standby.PauseReplay(t) // What is read there lacks the latest commits, none of which is lost.
			d.Advance(10)
			address.Redirect(standby.Addr)
			address.CloseAll()
			d.awaitReadOnly()
			for range 20 {
				d.AwaitRetry(d.Retries())
				d.wantNoWrites()
			}
			if address.Redirect(primary.Addr); pooler { // The pooler would keep its sessions on the standby.
				address.CloseAll()
			}
			d.awaitWrites()
			d.Advance(10)
			d.Verify(time.Now())
		})
	}
}

func TestScaleStandbyIsPromoted(t *testing.T) {
	t.Parallel()
	primary, standby, database := startPair(t)
	primary.AlterSystem(t, `synchronous_standby_names = '*'`)
	d := deploy(t, testserver.WithHost(database, standby.Addr, primary.Addr), 2)
	d.Start()
	d.Advance(20)
	primary.Kill()
	d.awaitReadOnly()
	d.wantNoWrites()
	standby.Promote(t)
	d.awaitWrites()
	d.Advance(10)
	d.Verify(time.Now())
}

func TestScalePrimaryIsFencedAndStaysUp(t *testing.T) {
	t.Parallel()
	primary, standby, database := startPair(t)
	d := deploy(t, testserver.WithHost(database, primary.Addr, standby.Addr), 1)
	d.Run(10)
	standby.CatchUp(t)
	primary.AlterSystem(t, `default_transaction_read_only = on`)
	d.awaitReadOnly()
	d.wantNoWrites()
	standby.Promote(t)
	d.awaitWrites()
	d.Run(10)
	d.Verify(time.Now())
	reader, err := sqldb.OpenExisting(t.Context(), d.site.Storage.DatabaseURL) // as a backup or a recount is
	testserver.Must(t, err)
	defer reader.Close()
	testserver.Must(t, reader.CheckWritable(t.Context()))
}

func TestScaleFailoverLosesCommits(t *testing.T) {
	t.Parallel()
	primary, standby, database := startPair(t)
	d := deploy(t, testserver.WithHost(database, primary.Addr, standby.Addr), 2)
	d.Run(15)
	d.Verify(time.Now())
	standby.CatchUp(t)
	standby.Disconnect(t)
	forget := d.Checkpoint()
	d.instances = append(d.instances, d.site.Start()) // The standby never hears of its partitions of the event log.
	d.Run(15)
	d.Verify(time.Now()) // Redis and every cache hold what is about to be lost.

	primary.Kill()
	standby.Promote(t)
	promoted := time.Now()
	forget()
	d.awaitWrites()
	d.Verify(promoted)
	d.Run(25)
	d.Verify(time.Now())
}

func TestScaleOnlyAReaderOpensAStandby(t *testing.T) {
	t.Parallel()
	_, standby, database := startPair(t)
	db, err := sqldb.Open(t.Context(), database)
	testserver.Must(t, err)
	testserver.Must(t, db.Close())
	standby.CatchUp(t)
	if _, err := sqldb.Open(t.Context(), standby.URL(database)); err == nil || !strings.Contains(err.Error(), "it is a standby") {
		t.Errorf("a server got %v", err)
	}
	db, err = sqldb.OpenExisting(t.Context(), standby.URL(database))
	testserver.Must(t, err)
	testserver.Must(t, db.Close())
}

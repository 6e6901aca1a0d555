//go:build soak

package faults

import (
	"net/http"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

// replica is the standby of a stage's PostgreSQL, from which the instances also read.
type replica struct {
	standby *testserver.Standby
	line    *testserver.Proxy
}

func withStandby(t *testing.T) (*stage, *replica) {
	primary := testserver.StartPostgres(t)
	s := behindProxies(t, primary.NewDatabase(t))
	p := &replica{standby: primary.StartStandby(t)}
	p.line = testserver.StartProxy(t, p.standby.Addr)
	s.postgres, s.site.ReplicaURL = primary, testserver.WithHost(s.site.Storage.DatabaseURL, p.line.Addr)
	return s.add(2), p
}

// awaitReplicas waits until every instance has so many replicas that it can use.
func (s *stage) awaitReplicas(want float64) {
	s.t.Helper()
	for _, i := range s.instances {
		s.Until(func() error {
			i.Get("/v1/search?q=anybody")
			usable := i.Metric("trendline_replicas_usable")
			return rig.Want(usable == want, "%v replicas are usable, want %v", usable, want)
		})
	}
}

// withoutReplica runs the clients between a fault of the replica and its repair.
func (s *stage) withoutReplica(strike, repair func()) {
	s.t.Helper()
	for range 2 {
		s.awaitReplicas(1)
		strike()
		s.injected++
		s.awaitReplicas(0)
		s.Advance(20)
		repair()
	}
}

func (p *replica) pauseReplica(s *stage) {
	s.withoutReplica(func() { p.standby.PauseReplay(s.t) }, func() { p.standby.ResumeReplay(s.t) })
}

func (p *replica) killReplica(s *stage) {
	s.withoutReplica(p.standby.Kill, func() { p.standby.Restart(s.t) })
}

// pointAtStandby has the primary's address lead to the standby for a while.
func (p *replica) pointAtStandby(s *stage) {
	s.sqlLine.Redirect(p.standby.Addr)
	s.sqlLine.CloseAll()
	s.injected++
	s.awaitReadiness(http.StatusServiceUnavailable)
	s.AwaitRetry(s.Retries())
	s.sqlLine.Redirect(s.postgres.Addr)
	s.awaitReadiness(http.StatusOK)
}

// failOver kills the primary once its standby is synchronous, promotes that, and gives it a standby of its own.
func (p *replica) failOver(s *stage) {
	ctx := s.t.Context()
	admin, err := pgx.Connect(ctx, s.postgres.URL(s.site.Storage.DatabaseURL))
	s.must(err)
	defer admin.Close(ctx)
	s.postgres.AlterSystem(s.t, `synchronous_standby_names = '*'`)
	s.Until(func() error {
		return admin.QueryRow(ctx, `SELECT true FROM pg_stat_replication WHERE sync_state = 'sync'`).Scan(new(bool))
	})
	s.Advance(1 + s.Rand.IntN(25))
	p.standby.CatchUp(s.t)
	s.postgres.Kill()
	s.injected++
	s.awaitReadiness(http.StatusServiceUnavailable)
	p.standby.Promote(s.t)
	s.postgres = p.standby.Postgres
	s.sqlLine.Redirect(s.postgres.Addr)
	s.awaitReadiness(http.StatusOK)
	p.standby = s.postgres.StartStandby(s.t)
	p.line.Redirect(p.standby.Addr)
	p.line.CloseAll()
}

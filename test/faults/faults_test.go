package faults

import (
	"log/slog"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/platform/redisconn"
	"github.com/trendline/trendline/internal/testserver"
)

// atOnce is above go test's own parallelism, since a scenario mostly waits for a lease to run out.
const atOnce = 5

// shortScenarios are those that go test -short runs: a crash and a loss of Redis.
var shortScenarios = []string{"killed_on_SQLite", "Redis_flushed"}

// A fault strikes a stage whose clients are running, and returns once it has
// passed, with the clients running again.
type fault func(*stage)

func TestMain(m *testing.M) {
	redisconn.LogTo(slog.New(slog.DiscardHandler)) // go-redis reports every dial of a dead server.
	m.Run()
}

func TestFaults(t *testing.T) {
	scenarios := []struct {
		name   string
		set    func(*testing.T) *stage
		faults []fault
	}{
		{"host_lost", onPostgres(1), []fault{loseHost}},
		{"killed_alone", onPostgres(1), []fault{killAndRestart}},
		{"killed_on_SQLite", embedded, []fault{killAndRestart}},
		{"killed_beside_another", onPostgres(2), []fault{killAndRestart, killForGood}},
		{"api_and_worker", withRoles, []fault{killWorker, killAPI}},
		{"SIGTERM", onPostgres(2), []fault{terminate}},
		{"SIGTERM_on_SQLite", embedded, []fault{terminate}},
		{"Redis_replies_lost", onPostgres(2), []fault{loseRedisReplies, flushScripts}},
		{"Redis_down", onPostgres(2), []fault{stopRedis, pauseRedis}},
		{"Redis_flushed", onPostgres(2), []fault{flushRedis, flushAfterArchiving}},
		{"Redis_rolled_back", onPostgres(2), []fault{restoreSnapshot, restoreAfterArchiving}},
		{"Redis_claimed_by_another", onPostgres(2), []fault{admitIntruder}},
		{"Redis_full", onPostgres(2), []fault{exhaustRedis, evictKeys}},
		{"PostgreSQL_replies_lost", onPostgres(2), []fault{loseCommitReplies}},
		{"PostgreSQL_restarted", onOwnPostgres, []fault{restartPostgres, fencePostgres}},
		{"disk_full", onSmallDisk, []fault{fillDisk}},
		{"file_size_limit", embedded, []fault{limitFileSize}},
		{"clocks", withClocks, []fault{skewClocks, stepClocksBack}},
	}
	slots := make(chan struct{}, atOnce)
	var all sync.WaitGroup
	for _, scenario := range scenarios {
		slots <- struct{}{}
		all.Go(func() {
			defer func() { <-slots }()
			t.Run(scenario.name, func(t *testing.T) {
				if !slices.Contains(shortScenarios, scenario.name) {
					testserver.Long(t)
				}
				s := scenario.set(t)
				s.open()
				for _, strike := range scenario.faults {
					s.survive(strike)
				}
			})
		})
	}
	all.Wait()
}

// survive runs one fault amid traffic, and checks everything afterwards.
func (s *stage) survive(strike fault) {
	s.t.Helper()
	s.t.Log(nameOf(strike))
	s.Start()
	s.Advance(40)
	strike(s)
	ended := time.Now()
	s.Advance(20)
	s.Verify(ended)
}

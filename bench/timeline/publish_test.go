package timeline

import (
	"fmt"
	"testing"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/testserver"
)

// BenchmarkPublish measures durable tweets beside single inserts under a GIN
// index. Each of the three has a new PostgreSQL, so that none pays for the
// checkpoints or the vacuuming of another.
func BenchmarkPublish(b *testing.B) {
	postgres := testserver.StartPostgres(b)
	inserts := newBaseline(b, postgres).insertRate()
	postgres.Kill()
	compare := func(followers string, r burst, target float64) {
		report.Row{Measure: fmt.Sprintf("Durable tweets, %d writers, %s", writers, followers), Baseline: "single inserts",
			Unit: "tweets/s", Ours: r.sustainedRate(), Theirs: inserts, Target: target}.Print()
		r.printDetails()
	}

	b.Run("NoFollowers", func(b *testing.B) { compare("no followers", newSite(b).publishBurst(), 0.8) })

	b.Run("CachedFollowers", func(b *testing.B) {
		s := newSite(b)
		s.setFollows(regularGraph(s.rng))
		s.importHistory(*users) // A timeline starts with about followsEach entries.
		s.warm()
		r := s.publishBurst()
		compare(fmt.Sprintf("%d cached followers each", followsEach), r, 0.3)
		if r.deliveries < followsEach*r.count() {
			b.Errorf("fan-out did not keep up: %.0f tweets made only %.0f deliveries", r.count(), r.deliveries)
		}
		s.checkHomes()
	})
}

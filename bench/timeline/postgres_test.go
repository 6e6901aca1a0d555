package timeline

import (
	"context"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trendline/trendline/internal/testserver"
)

const (
	// writeLockKey is the advisory lock that puts Trendline's commits in order.
	writeLockKey int64 = 8388068007926115694
	// statisticsDelay is how long an idle backend may keep its counts from pg_stat_database.
	statisticsDelay = 11 * time.Second
)

func connect(b *testing.B, databaseURL string) *pgx.Conn {
	conn, err := pgx.Connect(b.Context(), databaseURL)
	testserver.Must(b, err)
	b.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// observer connects to another database of Trendline's PostgreSQL, so that its
// own queries are not counted. It also returns the name of Trendline's database.
func (s *site) observer() (conn *pgx.Conn, database string) {
	address, err := url.Parse(s.databaseURL)
	s.must(err)
	database, address.Path = strings.TrimPrefix(address.Path, "/"), "/postgres"
	return connect(s.b, address.String()), database
}

// transactions returns how many Trendline has made so far. A statement outside
// any transaction counts as one. A backend's last second may be missing.
func (s *site) transactions() (count float64) {
	conn, database := s.observer()
	defer conn.Close(s.b.Context())
	s.must(conn.QueryRow(s.b.Context(), `SELECT (xact_commit + xact_rollback)::float8 FROM pg_stat_database WHERE datname = $1`, database).Scan(&count))
	return count
}

// watchWriteLock samples pg_locks until stop is called, which returns the share
// of samples in which the write lock was held. The intervals vary around 10 ms,
// so that they cannot fall into step with the commits.
func (s *site) watchWriteLock() (stop func() float64) {
	conn, _ := s.observer()
	jittered := func() time.Duration { return 5*time.Millisecond + rand.N(10*time.Millisecond) }
	samples := s.sample(jittered, func() (held float64, err error) {
		err = conn.QueryRow(s.b.Context(), `SELECT least(count(*), 1)::float8 FROM pg_locks
			WHERE locktype = 'advisory' AND granted AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = $1`, writeLockKey).Scan(&held)
		return held, err
	})
	return func() float64 {
		values, held := samples(), 0.0
		for _, value := range values {
			held += value
		}
		if held == 0 {
			s.b.Errorf("none of %d samples saw advisory lock %d; has its key changed?", len(values), writeLockKey)
		}
		return held / float64(len(values))
	}
}

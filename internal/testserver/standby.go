package testserver

import (
	"errors"
	"testing"
)

// Standby is an asynchronous streaming replica of a PostgreSQL server. It has
// all the primary's databases: URL turns the address of one into the standby's.
// Kill stops it, and Restart starts it again.
type Standby struct {
	*Postgres
	primary *Postgres
}

// StartStandby copies the server, and starts a standby that follows it. The
// standby has the server's settings, and then the given ones.
func (p *Postgres) StartStandby(t testing.TB, settings ...string) *Standby {
	t.Helper()
	s := &Standby{Postgres: newPostgres(t, append(append([]string{}, p.settings...), settings...)), primary: p}
	t.Cleanup(s.remove)
	s.run(t, "pg_basebackup", "-d", p.url("postgres"), "-D", "data", "--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest")
	s.Restart(t)
	s.CatchUp(t)
	return s
}

// CatchUp waits until the standby has replayed all that the primary has flushed.
func (s *Standby) CatchUp(t testing.TB) {
	t.Helper()
	var position string
	Must(t, s.primary.exec(`SELECT pg_current_wal_flush_lsn()::text`, &position))
	s.await(t, `pg_last_wal_replay_lsn() >= '`+position+`'`)
}

// PauseReplay makes the standby answer from the past. It still receives the
// primary's log, so a promotion would lose nothing.
func (s *Standby) PauseReplay(t testing.TB) {
	t.Helper()
	Must(t, s.exec(`SELECT pg_wal_replay_pause()`))
	s.await(t, `pg_get_wal_replay_pause_state() = 'paused'`)
}

// ResumeReplay undoes PauseReplay.
func (s *Standby) ResumeReplay(t testing.TB) {
	t.Helper()
	Must(t, s.exec(`SELECT pg_wal_replay_resume()`))
}

// Disconnect stops the standby from receiving the primary's log for good, so a
// promotion loses whatever the primary commits afterwards.
func (s *Standby) Disconnect(t testing.TB) {
	t.Helper()
	s.AlterSystem(t, `primary_conninfo = ''`)
	s.await(t, `current_setting('primary_conninfo') = '' AND NOT EXISTS (SELECT FROM pg_stat_wal_receiver)`)
}

// Promote makes the standby a primary, and returns once it takes writes.
func (s *Standby) Promote(t testing.TB) {
	t.Helper()
	Must(t, s.exec(`SELECT pg_promote(wait => false)`))
	s.await(t, `NOT pg_is_in_recovery()`)
}

// await polls until a condition, written in SQL, holds on the standby.
func (s *Standby) await(t testing.TB, condition string) {
	t.Helper()
	Eventually(t, func() error {
		var holds bool
		if err := s.exec("SELECT "+condition, &holds); err != nil || holds {
			return err
		}
		return errors.New(condition)
	})
}

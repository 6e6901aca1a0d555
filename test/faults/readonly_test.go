package faults

import "net/http"

// fencePostgres has the primary answer but take no writes, as it does during a switchover.
func fencePostgres(s *stage) {
	fence := func(setting string, readiness int) {
		s.postgres.AlterSystem(s.t, "default_transaction_read_only = "+setting)
		s.awaitReadiness(readiness)
	}
	fence("on", http.StatusServiceUnavailable)
	s.injected++
	s.AwaitRetry(s.Retries())
	fence("off", http.StatusOK)
}

package server

import (
	"context"
	"fmt"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

// trendConns is the trends' share of the connections to PostgreSQL. Timelines get the rest.
func (s *Server) trendConns() int { return max(sqldb.MinConns, s.settings.DatabasePool/4) }

// warnOfPublicTables logs a warning if a role that serves the internet can read the tables. It must run after
// the migrations, because new tables get the database's default grants.
func (s *Server) warnOfPublicTables(ctx context.Context) error {
	roles, err := s.db.PublicReaders(ctx)
	if err != nil {
		return fmt.Errorf("read the tables' grants: %w", err)
	}
	if len(roles) > 0 {
		s.opts.Logger.Warn("Trendline's tables, private tweets included, are readable by roles that a data API may serve to anyone; "+
			"move them to a schema of their own, as docs/postgresql.md says", "roles", roles)
	}
	return nil
}

package store

import "database/sql"

// On PostgreSQL, queries, writes and the change log each have their own
// connections, so that slow queries hold up neither commits nor cached pages.
// No work waits for a connection of a pool while it holds one.
const (
	MinConns     = 3
	DefaultConns = 15
	logConns     = 1
)

// shareConns divides a number of connections between reads and writes, after setting aside those of the log.
func shareConns(conns int) (read, write int) {
	write = max(1, (conns-logConns)*3/7)
	return conns - logConns - write, write
}

// Pools describes the pools of connections to PostgreSQL, by name.
func (db *DB) Pools() map[string]sql.DBStats {
	if !db.postgres {
		return nil
	}
	return map[string]sql.DBStats{"timeline_read": db.pool.Stats(), "timeline_write": db.write.Stats(), "timeline_log": db.Log.pool.Stats()}
}

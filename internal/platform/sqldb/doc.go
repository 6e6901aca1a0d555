// Package sqldb opens PostgreSQL or SQLite behind database/sql, and keeps the schema current.
//
// Both databases accept $1-style parameters, ON CONFLICT and RETURNING, so most statements are written once;
// DB.Pick chooses between two versions of the others. Times are stored as Unix milliseconds. Every table's
// name starts with tl_, so that the database can be shared with another application.
//
// On PostgreSQL every write runs at READ COMMITTED, whatever the database's default is, and goes to a server
// that was a primary when the connection was made. Behind a pooler such as PgBouncer, each transaction may
// run in another session, so this package leaves no state in a session (connector.go, pooler.go). Callers
// must do the same, and keep their settings and locks within a transaction.
//
// On Citus, the large tables of the timelines are distributed over the workers (citus.go).
package sqldb

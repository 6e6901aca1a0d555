// Package hosting tests the real program on PostgreSQL as hosting providers set it up: behind PgBouncer, with
// a standby that takes over, with another default isolation level, with a publication for logical
// replication, with an anonymous role, and on Citus. docs/postgresql.md and docs/citus.md say what is
// promised.
package hosting

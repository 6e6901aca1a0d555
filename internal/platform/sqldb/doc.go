// Package sqldb opens PostgreSQL or SQLite behind database/sql and keeps the
// schema current.
//
// Both take $1-style parameters, ON CONFLICT and RETURNING, so most statements
// are written once. Times are stored as Unix milliseconds, and every table's
// name starts with tl_, so that a database can be shared.
package sqldb

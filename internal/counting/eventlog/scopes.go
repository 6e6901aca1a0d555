package eventlog

import (
	"context"
	"database/sql"
	"slices"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

const selectScopes = `SELECT scope FROM tl_scopes WHERE category = $1`

// listed is SQL for a table of the strings in the JSON array $2, whose column is "value".
func (r *registry) listed() string {
	return r.db.Pick(`json_array_elements_text(CAST(CAST($2 AS text) AS json))`, `json_each($2)`)
}

// Scopes lists a category's scopes that have a place under the limit on scopes.
func (r *registry) Scopes(ctx context.Context, category string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	scopes, err := sqldb.Column[string](ctx, r.db.Read, selectScopes, category)
	return scopes, unavailable(err)
}

// AdmitScopes gives places to as many of a category's scopes as the limit allows, in
// order. It works inside tx, or in a transaction of its own if that is nil.
func (r *registry) AdmitScopes(ctx context.Context, tx *sql.Tx, category string, scopes []string, limit int) (a record.Admission, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var q sqldb.Querier = r.db.Read
	if tx != nil {
		q = tx
	}
	// Most often another instance has registered them, and no lock is needed.
	if a.Held, err = r.held(ctx, q, category, scopes); err != nil || len(a.Held) == len(scopes) {
		return a, unavailable(err)
	}
	admit := func(tx *sql.Tx) (err error) {
		a, err = r.admit(ctx, tx, category, scopes, limit)
		return err
	}
	if tx != nil {
		err = admit(tx)
	} else {
		err = r.db.Tx(ctx, admit)
	}
	return a, unavailable(err)
}

// held returns those of some scopes that have a place.
func (r *registry) held(ctx context.Context, q sqldb.Querier, category string, scopes []string) ([]string, error) {
	return sqldb.Column[string](ctx, q, selectScopes+` AND scope IN (SELECT value FROM `+r.listed()+`)`, category, toJSON(scopes))
}

func (r *registry) admit(ctx context.Context, tx *sql.Tx, category string, scopes []string, limit int) (a record.Admission, err error) {
	// The category's row is the lock on its places. Without a row, it has just been removed.
	if n, err := sqldb.Affected(ctx, tx, `UPDATE tl_categories SET private = private WHERE name = $1`, category); n == 0 {
		return a, err
	}
	var taken int
	if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM tl_scopes WHERE category = $1`, category).Scan(&taken); err != nil {
		return a, err
	}
	if a.Held, err = r.held(ctx, tx, category, scopes); err != nil {
		return a, err
	}
	slices.Sort(a.Held)
	for _, scope := range scopes {
		if _, held := slices.BinarySearch(a.Held, scope); !held && taken < limit {
			a.Added, taken = append(a.Added, scope), taken+1
		}
	}
	if a.Full = taken >= limit; a.Full {
		a.Held, err = sqldb.Column[string](ctx, tx, selectScopes, category)
	}
	if err == nil && len(a.Added) > 0 {
		_, err = tx.ExecContext(ctx, `INSERT INTO tl_scopes (category, scope) SELECT CAST($1 AS text), value FROM `+r.listed(), category, toJSON(a.Added))
	}
	return a, err
}

func (r *registry) freeUndeclared(ctx context.Context, tx *sql.Tx, c record.Category) error {
	scopes, err := sqldb.Column[string](ctx, tx, selectScopes, c.Name)
	if scopes = slices.DeleteFunc(scopes, c.Declares); err == nil && len(scopes) > 0 {
		_, err = tx.ExecContext(ctx, `DELETE FROM tl_scopes WHERE category = $1 AND scope IN (SELECT value FROM `+r.listed()+`)`, c.Name, toJSON(scopes))
	}
	return err
}

package eventlog

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

const (
	// lockRegistry and changeCategories both lock the one row of tl_log_state. The
	// second also makes every instance read the categories again.
	lockRegistry     = `UPDATE tl_log_state SET id = id`
	changeCategories = `UPDATE tl_log_state SET categories_version = categories_version + $1`
)

// Categories lists the categories that have been registered.
func (r *registry) Categories(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	names, err := categories(ctx, r.db.Read)
	return names, unavailable(err)
}

func categories(ctx context.Context, q sqldb.Querier) ([]string, error) {
	return sqldb.Column[string](ctx, q, `SELECT name FROM tl_categories`)
}

func register(ctx context.Context, tx sqldb.Querier, names []string, limit int) error {
	if len(names) == 0 {
		return nil
	}
	if _, err := tx.ExecContext(ctx, lockRegistry); err != nil {
		return err
	}
	known, err := categories(ctx, tx)
	before := len(known)
	for _, name := range names {
		if err == nil && !slices.Contains(known, name) {
			if err = record.CheckRoom(known, name, limit); err == nil {
				_, err = tx.ExecContext(ctx, `INSERT INTO tl_categories (name, private) VALUES ($1, $2)`, name, !record.NewCategory(name).Public)
			}
			known = append(known, name)
		}
	}
	if err == nil && len(known) > before {
		_, err = tx.ExecContext(ctx, changeCategories, versionStep())
	}
	return err
}

// Settings returns the categories' settings: known itself, unless that is nil or out of date.
func (r *registry) Settings(ctx context.Context, known *record.Settings) (*record.Settings, error) {
	s := &record.Settings{}
	if err := r.db.Read.QueryRowContext(ctx, `SELECT categories_version FROM tl_log_state`).Scan(&s.Version); err != nil {
		return nil, unavailable(err)
	}
	if known != nil && known.Version == s.Version {
		return known, nil
	}
	var err error
	// The removals are read second, so that they include that of any category which is missing.
	if s.Categories, err = readCategories(ctx, r.db.Read, ""); err == nil {
		s.Removals, err = readRemovals(ctx, r.db.Read)
	}
	return s, unavailable(err)
}

func readCategories(ctx context.Context, q sqldb.Querier, where string, args ...any) (found []record.Category, err error) {
	err = sqldb.Each(ctx, q, func(rows *sql.Rows) error {
		var c record.Category
		var scopes []byte
		err := rows.Scan(&c.Name, &scopes, &c.Public)
		if err == nil {
			err = json.Unmarshal(scopes, &c.Scopes)
		}
		found = append(found, c)
		return err
	}, `SELECT name, scopes, NOT private FROM tl_categories `+where, args...)
	return found, err
}

// SetCategory registers a category and changes its settings. It frees the places of
// the scopes whose combination is no longer declared.
func (r *registry) SetCategory(ctx context.Context, name string, change record.CategoryChange, limit int) error {
	return unavailable(r.db.Tx(ctx, func(tx *sql.Tx) error {
		if err := register(ctx, tx, []string{name}, limit); err != nil {
			return err
		}
		stored, err := readCategories(ctx, tx, `WHERE name = $1`, name)
		if err != nil {
			return err
		}
		c := stored[0].With(change)
		if _, err := tx.ExecContext(ctx, `UPDATE tl_categories SET scopes = $2, private = $3 WHERE name = $1`, name, toJSON(c.Scopes), !c.Public); err != nil {
			return err
		}
		if err := r.freeUndeclared(ctx, tx, c); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, changeCategories, versionStep())
		return err
	}))
}

func toJSON[T string | []string](list []T) string {
	text, _ := json.Marshal(list) // Strings always encode.
	return string(text)
}

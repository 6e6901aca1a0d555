package timeline

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/platform/wire"
)

// store runs statements on a pool or in a transaction, in either dialect.
type store struct {
	q        sqldb.Querier
	postgres bool
}

// statement is SQL with its arguments.
type statement struct {
	text string
	args []any
	// postgres is the text for PostgreSQL, where that differs.
	postgres string

	names   string
	columns []any
}

func query(text string, args ...any) statement { return statement{text: text, args: args} }

// over gives the statement a table v with the named columns, each a []int64 or
// a []string. This is how one statement reads or writes many rows.
func (s statement) over(names string, columns ...any) statement {
	s.names, s.columns = names, columns
	return s
}

// probe selects the rows t of a table that meet a condition with a row of v.
//
// A plain join would let PostgreSQL scan a table that was tiny when the statement
// was planned, and go on doing so once an import has filled it. Both texts leave
// only one way: an index lookup for each row of v.
func probe(columns, table, condition string, args ...any) statement {
	s := query(`SELECT `+columns+` FROM v CROSS JOIN `+table+` t WHERE `+condition, args...)
	s.postgres = `SELECT ` + columns + ` FROM v, LATERAL (SELECT ctid, * FROM ` + table + ` t WHERE ` + condition + ` OFFSET 0) t`
	return s
}

// matching limits an UPDATE or DELETE to the rows whose key is in v, as probe would.
func (s statement) matching(table, key string) statement {
	qualified := func(alias string) string { return "(" + alias + strings.ReplaceAll(key, " ", " "+alias) + ")" }
	s.postgres = s.text + ` WHERE ctid = ANY (ARRAY(` + probe("t.ctid", table, qualified("t.")+" = "+qualified("v.")).postgres + `))`
	s.text += ` WHERE (` + key + `) IN (SELECT ` + key + ` FROM v)`
	return s
}

// then adds a clause to the end of the statement.
func (s statement) then(clause string) statement {
	if s.text += " " + clause; s.postgres != "" {
		s.postgres += " " + clause
	}
	return s
}

func (st store) render(s statement) (string, []any) {
	if st.postgres && s.postgres != "" {
		s.text = s.postgres
	}
	if s.columns == nil {
		return s.text, s.args
	}
	parts := make([]string, len(s.columns))
	if !st.postgres {
		for i := range parts {
			parts[i] = "value->>" + strconv.Itoa(i)
		}
		return fmt.Sprintf("WITH v(%s) AS (SELECT %s FROM json_each($%d)) %s", s.names, strings.Join(parts, ", "), len(s.args)+1, s.text),
			append(s.args, jsonRows(s.columns))
	}
	for i, column := range s.columns {
		parts[i] = "$" + strconv.Itoa(len(s.args)+1+i) + "::bigint[]"
		if _, text := column.([]string); text {
			parts[i] = "$" + strconv.Itoa(len(s.args)+1+i) + "::text[]"
		}
	}
	return fmt.Sprintf("WITH v(%s) AS (SELECT * FROM unnest(%s)) %s", s.names, strings.Join(parts, ", "), s.text),
		append(s.args, s.columns...)
}

// empty reports whether the statement is over no rows, and so need not run.
func (s statement) empty() bool { return s.columns != nil && height(s.columns[0]) == 0 }

func height(column any) int {
	if texts, ok := column.([]string); ok {
		return len(texts)
	}
	return len(column.([]int64))
}

// jsonRows writes columns as an array of rows, since SQLite has no arrays.
func jsonRows(columns []any) string {
	out := []byte{'['}
	for row := range height(columns[0]) {
		out = append(out, '[')
		for _, column := range columns {
			if texts, ok := column.([]string); ok {
				out = wire.AppendString(out, texts[row])
			} else {
				out = strconv.AppendInt(out, column.([]int64)[row], 10)
			}
			out = append(out, ',')
		}
		out = append(out[:len(out)-1], "],"...)
	}
	out[len(out)-1] = ']'
	return string(out)
}

func (st store) exec(ctx context.Context, s statement) error {
	if s.empty() {
		return nil
	}
	text, args := st.render(s)
	_, err := st.q.ExecContext(ctx, text, args...)
	return unavailable(err)
}

// each scans every row into dest, and then calls row.
func (st store) each(ctx context.Context, s statement, row func(), dest ...any) error {
	if s.empty() {
		return nil
	}
	text, args := st.render(s)
	return unavailable(sqldb.Each(ctx, st.q, func(rows *sql.Rows) error {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		row()
		return nil
	}, text, args...))
}

// one scans the only row into dest, and leaves dest alone if there is none.
func (st store) one(ctx context.Context, s statement, dest ...any) error {
	return st.each(ctx, s, func() {}, dest...)
}

// column returns the values of a query for one column.
func column[T any](ctx context.Context, st store, s statement) ([]T, error) {
	text, args := st.render(s)
	values, err := sqldb.Column[T](ctx, st.q, text, args...)
	return values, unavailable(err)
}

package store

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trendline/trendline/internal/platform/wire"
)

// statement is SQL with its arguments. It is written for PostgreSQL, and render
// translates the two ways in which it takes many values: "= ANY($n)" with a slice
// for its argument, and the table that over adds.
type statement struct {
	text string
	args []any
	// sqlite is the text for SQLite, where that differs in some other way.
	sqlite string
	// replan makes PostgreSQL plan the statement each time that it runs.
	replan bool

	names   string
	columns []any
}

func query(text string, args ...any) statement { return statement{text: text, args: args} }

// over gives the statement a table v with the named columns, each a []int64, a
// []string or a [][]byte. This is how one statement reads or writes many rows.
func (s statement) over(names string, columns ...any) statement {
	s.names, s.columns = names, columns
	return s
}

func insert(table, names string, columns ...any) statement {
	return query(`INSERT INTO `+table+` (`+names+`) SELECT * FROM v`).over(names, columns...)
}

var columnName = regexp.MustCompile(`\w+`)

// upsert is insert, but replaces the values of a row whose key is taken.
func upsert(table, key, values string, columns ...any) statement {
	s := insert(table, key+", "+values, columns...)
	s.text += ` WHERE true ON CONFLICT (` + key + `) DO UPDATE SET ` + columnName.ReplaceAllString(values, "$0 = excluded.$0")
	return s
}

// probe selects the rows t of a table that meet a condition with a row of v. Both
// texts leave the planner only one way: an index lookup for each row of v.
func probe(columns, table, condition string, args ...any) statement {
	s := query(`SELECT `+columns+` FROM v, LATERAL (SELECT * FROM `+table+` t WHERE `+condition+` OFFSET 0) t`, args...)
	s.sqlite = `SELECT ` + columns + ` FROM v CROSS JOIN ` + table + ` t WHERE ` + condition
	return s
}

// deleteKeys deletes the rows whose key of several columns is among those given.
// The distribution key comes first. A plan that was made while the table was tiny would go on scanning all of it.
func deleteKeys(table, key string, columns ...any) statement {
	s := query(`DELETE FROM `+table+` WHERE (`+key+`) IN (SELECT * FROM v)`).over(key, columns...)
	s.replan = true
	return s
}

var anyOf = regexp.MustCompile(`= ANY\((\$\d+)\)`)

func (s statement) render(postgres bool) (text string, args []any) {
	parts := make([]string, len(s.columns))
	if postgres {
		for i, column := range s.columns {
			parts[i] = "$" + strconv.Itoa(len(s.args)+1+i) + "::" + arrayType(column)
		}
		if text = s.text; len(parts) > 0 {
			text = "WITH v(" + s.names + ") AS (SELECT * FROM unnest(" + strings.Join(parts, ", ") + ")) " + text
		}
		return text, slices.Concat(s.args, s.columns)
	}

	if text = s.sqlite; text == "" {
		text = s.text
	}
	text, args = anyOf.ReplaceAllString(text, `IN (SELECT value->>0 FROM json_each($1))`), slices.Clone(s.args)
	for i, arg := range args {
		if arrayType(arg) != "" {
			args[i] = jsonRows(arg)
		}
	}
	if len(parts) == 0 {
		return text, args
	}
	for i, column := range s.columns {
		if parts[i] = "value->>" + strconv.Itoa(i); arrayType(column) == "bytea[]" {
			parts[i] = "unhex(" + parts[i] + ")"
		}
	}
	return fmt.Sprintf("WITH v(%s) AS (SELECT %s FROM json_each($%d)) %s", s.names, strings.Join(parts, ", "), len(args)+1, text),
		append(args, jsonRows(s.columns...))
}

func arrayType(column any) string {
	switch column.(type) {
	case []int64:
		return "bigint[]"
	case []string:
		return "text[]"
	case [][]byte:
		return "bytea[]"
	}
	return ""
}

// height returns the length of a column, or -1 for a value that is not a column.
func height(column any) int {
	switch column := column.(type) {
	case []int64:
		return len(column)
	case []string:
		return len(column)
	case [][]byte:
		return len(column)
	}
	return -1
}

// empty reports whether the statement need not run: its table v, or the list that
// is its first argument, has no rows.
func (s statement) empty() bool {
	if len(s.columns) > 0 {
		return height(s.columns[0]) == 0
	}
	return len(s.args) > 0 && height(s.args[0]) == 0
}

// jsonRows writes columns as an array of rows, since SQLite has no arrays.
func jsonRows(columns ...any) string {
	out := []byte{'['}
	for row := range height(columns[0]) {
		out = append(out, '[')
		for _, column := range columns {
			switch column := column.(type) {
			case []int64:
				out = strconv.AppendInt(out, column[row], 10)
			case []string:
				out = wire.AppendString(out, column[row])
			case [][]byte:
				out = append(hex.AppendEncode(append(out, '"'), column[row]), '"')
			}
			out = append(out, ',')
		}
		out = append(out[:len(out)-1], "],"...)
	}
	return strings.TrimSuffix(string(out), ",") + "]"
}

// pluck returns one column of rows.
func pluck[Row, Value any](rows []Row, field func(Row) Value) []Value {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}

// columnsOf returns all columns of rows.
func columnsOf[Row any](rows []Row, values func(Row) []any) []any {
	return transpose(pluck(rows, values))
}

// transpose turns rows into columns. A value is a string, an int64, or a bool, which is stored as 0 or 1.
func transpose(rows [][]any) []any {
	if len(rows) == 0 {
		return []any{[]int64{}}
	}
	columns := make([]any, len(rows[0]))
	for i, first := range rows[0] {
		switch first.(type) {
		case string:
			columns[i] = pluck(rows, func(row []any) string { return row[i].(string) })
		case bool:
			columns[i] = pluck(rows, func(row []any) int64 { return Bit(row[i].(bool)) })
		default:
			columns[i] = pluck(rows, func(row []any) int64 { return row[i].(int64) })
		}
	}
	return columns
}

// Bit returns the stored form of a flag.
func Bit(flag bool) int64 {
	if flag {
		return 1
	}
	return 0
}

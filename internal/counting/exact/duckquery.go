//go:build cgo && !noduckdb

package exact

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

// duckQuery is one job in one DuckDB. Users' text and paths reach it only as
// parameters; numbers are written into the statements, where the planner sees them.
type duckQuery struct {
	job
	outcome
	db    *sql.DB
	files []string
}

func (q *duckQuery) run(ctx context.Context) error {
	if q.Deficit {
		if err := q.findDeficit(ctx); err != nil {
			return err
		}
	}
	if err := q.rank(ctx); err != nil || len(q.top) == 0 {
		return err
	}
	if q.Spellings {
		err := q.describe(ctx, func(e *entry) any { return &e.Spelling }, `
			SELECT place, spelling FROM listed GROUP BY place, spelling
			QUALIFY row_number() OVER (PARTITION BY place ORDER BY sum("count") DESC, spelling) = 1`)
		if err != nil {
			return err
		}
	}
	if !q.Users {
		return nil
	}
	return q.describe(ctx, func(e *entry) any { return &e.Users }, `
		SELECT place, count(*) FROM (SELECT DISTINCT place, unnest(users) FROM listed WHERE "count" >= 0) GROUP BY place`)
}

// each runs a statement that reads from rows, with any further named parameters.
func (q *duckQuery) each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	args = append(args, sql.Named("files", q.files))
	if q.Scope != "" {
		args = append(args, sql.Named("scope", q.Scope))
	}
	return sqldb.Each(ctx, q.db, scan, query, args...)
}

// rows is the job's rows, each with its item's bin.
func (q *duckQuery) rows() string {
	inScope := ""
	if q.Scope != "" {
		inScope = ` AND scope = $scope::VARCHAR`
	}
	return fmt.Sprintf(`(SELECT *, (hash(item) & 65535)::USMALLINT AS bin FROM read_parquet($files::VARCHAR[], hive_partitioning = false)
		WHERE minute >= to_timestamp(%d) AND minute < to_timestamp(%d)%s)`, q.From*60, q.To*60, inScope)
}

// inBins is the condition that a row is in one of the bins of the parameter bins.
const inBins = `bin IN (SELECT unnest($bins::USMALLINT[]))`

// weight is what one event of a row's minute adds to a decayed score.
func (q *duckQuery) weight() string {
	age := fmt.Sprintf(`greatest(%d - epoch_ms(minute) // 60000, 0)::DOUBLE`, q.Newest)
	if q.HalfLife > 0 {
		return fmt.Sprintf(`pow(2, -%s / %.17e)`, age, q.HalfLife)
	}
	return `(1 / (` + age + ` + 1))`
}

// rank finds the top items. Most items are far from the top, and a hash table of
// them all would spill to disk. So it first sums by bin, 16 bits of the item's
// hash, and then counts only the items of the heaviest bins. No item
// outscores its bin, so the list is proven once its last item beats every bin
// left out. Otherwise, as with a flat stream, all items are counted.
func (q *duckQuery) rank(ctx context.Context) error {
	heavy, rest, err := q.heaviestBins(ctx, 3*(q.Limit+len(q.Blocked))+64)
	if err != nil {
		return err
	}
	if err := q.rankAmong(ctx, inBins, sql.Named("bins", heavy)); err != nil {
		return err
	}
	const roundingError = 1e-9
	if rest < 0 || (len(q.top) == q.Limit && q.top[q.Limit-1].Score > rest*(1+roundingError)) {
		return nil
	}
	return q.rankAmong(ctx, `true`)
}

// heaviestBins returns n bins, and the score of the next, or -1 if there is none.
func (q *duckQuery) heaviestBins(ctx context.Context, n int) (heavy []int64, rest float64, err error) {
	// Retractions are left out, since one item's could hide another item's events in the same bin. A
	// score by users is at most the item's count, so this sum bounds that too.
	score := `greatest("count", 0)`
	if q.Decay {
		score += ` * ` + q.weight()
	}
	heavy, rest = []int64{}, -1
	err = q.each(ctx, func(rows *sql.Rows) error {
		var bin int64
		var score float64
		err := rows.Scan(&bin, &score)
		if len(heavy) < n {
			heavy = append(heavy, bin)
		} else {
			rest = score
		}
		return err
	}, fmt.Sprintf(`SELECT bin, sum(%s)::DOUBLE AS score FROM %s GROUP BY bin ORDER BY score DESC LIMIT %d`, score, q.rows(), n+1))
	return heavy, rest, err
}

// rankAmong ranks the rows that meet a condition, which may have named parameters.
func (q *duckQuery) rankAmong(ctx context.Context, condition string, args ...any) error {
	from := q.rows() + ` WHERE ` + condition
	scored := `SELECT item, sum("count") AS n, n::DOUBLE AS score, n AS level FROM ` + from + ` GROUP BY item`
	switch {
	case q.ByUsers:
		scored = fmt.Sprintf(`SELECT item, sum(events) AS n, least(sum(people), n) AS level, level::DOUBLE AS score FROM (
				SELECT item, "count" AS events, 0 AS people FROM %[1]s
				UNION ALL SELECT item, 0, 1 FROM (SELECT DISTINCT item, unnest(users) FROM %[1]s AND "count" >= 0)
			) GROUP BY item HAVING sum(people) > 0`, from)
	case q.Decay:
		scored = fmt.Sprintf(`SELECT item, sum(in_minute) AS n, sum(in_minute * %[1]s) AS score, score * %[2]d - (score * %[2]d - score) AS level
			FROM (SELECT item, minute, sum("count")::BIGINT AS in_minute FROM %[3]s GROUP BY item, minute) GROUP BY item`, q.weight(), splitter, from)
	}
	// Blocked items are dropped last, from a longer list, which spares a join with every item.
	query := fmt.Sprintf(`SELECT item, n::BIGINT, score, level::DOUBLE
		FROM (SELECT * FROM (%s) WHERE n > 0 ORDER BY level DESC, item LIMIT %d)
		WHERE item NOT IN (SELECT unnest($blocked::VARCHAR[])) ORDER BY level DESC, item LIMIT %d`, scored, q.Limit+len(q.Blocked), q.Limit)
	q.top = nil
	return q.each(ctx, func(rows *sql.Rows) error {
		var e entry
		err := rows.Scan(&e.Key, &e.Count, &e.Score, &e.Level)
		q.top = append(q.top, e)
		return err
	}, query, append(args, sql.Named("blocked", append([]string{}, q.Blocked...)))...)
}

// describe fills one field of the ranked entries. The query reads their rows
// from the table listed, and gives an entry's place and its value.
func (q *duckQuery) describe(ctx context.Context, field func(*entry) any, query string) error {
	keys := make([]string, len(q.top))
	for i, e := range q.top {
		keys[i] = e.Key
	}
	return q.each(ctx, func(rows *sql.Rows) error {
		var place int
		if err := rows.Scan(&place, new(any)); err != nil {
			return err
		}
		return rows.Scan(&place, field(&q.top[place]))
	}, `WITH listed AS NOT MATERIALIZED (SELECT * FROM `+q.rows()+`
		JOIN (SELECT unnest($keys::VARCHAR[]) AS item, unnest(range(len($keys::VARCHAR[]))) AS place) USING (item))`+query, sql.Named("keys", keys))
}

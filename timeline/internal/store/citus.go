package store

import (
	"context"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// citusSettings replace plannerSettings on Citus. Citus picks shards by a statement's values, so it must plan
// each run. Its deadlock prevention would let only one write to a table run at a time, so that is turned off,
// and Citus detects the rare deadlock instead. A statement gets one connection to each worker, since Citus
// keeps only one open and would start a backend for every other shard.
const citusSettings = `set_config('plan_cache_mode', 'force_custom_plan', true), set_config('jit', 'off', true),
	set_config('citus.enable_deadlock_prevention', 'off', true), set_config('citus.max_adaptive_executor_pool_size', '1', true)`

// forceTwoPhases changes no row, but reaches several shards. Citus commits a transaction that has written to only
// one shard without preparing it, and so could commit it there and not on the coordinator.
const forceTwoPhases = `DELETE FROM tl_anchors WHERE id IN (0, -1, -2)`

// prepareCitus reports whether the large tables are distributed. It distributes those of a new
// database that has workers. Moving stored rows takes time and a pause in service, so it is left to the operator.
func prepareCitus(ctx context.Context, db *sqldb.DB, logger *slog.Logger) (bool, error) {
	workers, err := db.Workers(ctx)
	if err != nil {
		return false, err
	}
	// This is read first: an instance that starts beside this one writes only after it has distributed.
	var used bool
	if err := db.Read.QueryRowContext(ctx, `SELECT EXISTS (SELECT FROM tl_changes)`).Scan(&used); err != nil {
		return false, err
	}
	distributed, err := db.Distributed(ctx)
	switch {
	case err != nil || distributed || workers == 0:
		return distributed, err
	case used:
		logger.Warn("the database has Citus workers, but all its tables are on the coordinator; stop the instances and run trendline distribute")
		return false, nil
	}
	return true, db.Distribute(ctx)
}

func (q Queries) settings() string {
	if q.citus {
		return citusSettings
	}
	return plannerSettings
}

// Settle returns once every row of the commits that the coordinator has shown can be read. It must follow
// each reading of the log, and each lock that stands for rows on the workers. Only on Citus does it do anything.
func (q Queries) Settle(ctx context.Context) error {
	if !q.citus {
		return nil
	}
	return q.one(ctx, query(`SELECT true FROM tl_settle()`), new(bool))
}

// PingWorkers fails unless every Citus worker answers, or if the tables have been distributed since db was opened.
func (db *DB) PingWorkers(ctx context.Context) error {
	if !db.postgres || db.citus {
		return db.Log.Settle(ctx)
	}
	var distributed bool
	if err := db.Log.one(ctx, query(`SELECT `+sqldb.IsDistributed), &distributed); err != nil || !distributed {
		return err
	}
	return fault.Unavailable.New("the tables were distributed while this instance ran: restart it")
}

func (q Queries) render(s statement) (text string, args []any) {
	if q.citus && s.names != "" {
		s.text = s.forCitus()
	}
	return s.render(q.postgres)
}

// These match the three ways in which statements reach a table's rows from the rows of v.
var (
	probed  = regexp.MustCompile(`(?s), LATERAL \(SELECT \* FROM (\w+) t WHERE (t\.\w+) = v\.(\w+)(.*) OFFSET 0\) t`)
	deleted = regexp.MustCompile(`^DELETE FROM \w+ WHERE \((\w+)`)
	lateral = regexp.MustCompile(`(?s)LATERAL \((SELECT \* FROM (\w+) WHERE .*)\) t\b`)
	value   = regexp.MustCompile(`v\.\w+|\$\d+`)
)

// forCitus rewrites a statement so that Citus can plan it, and sends it only to the shards that have its keys.
func (s statement) forCitus() string {
	names := strings.Fields(strings.ReplaceAll(s.names, ",", " "))
	among := func(name string) string {
		i := slices.Index(names, name)
		return fmt.Sprintf("= ANY($%d::%s)", len(s.args)+1+i, arrayType(s.columns[i]))
	}
	if m := probed.FindStringSubmatch(s.text); m != nil {
		return strings.Replace(s.text, m[0], fmt.Sprintf(" JOIN %s t ON %s %s AND %[2]s = v.%[4]s%s", m[1], m[2], among(m[3]), m[3], m[4]), 1)
	}
	if m := deleted.FindStringSubmatch(s.text); m != nil {
		return s.text + " AND " + m[1] + " " + among(m[1])
	}
	m := lateral.FindStringSubmatch(s.text)
	if m == nil {
		return s.text
	}
	// The subquery becomes a text for tl_lookup, which format fills with each row's values as literals.
	var values string
	template := value.ReplaceAllStringFunc(m[1], func(name string) string {
		kind := "bigint"
		if n, err := strconv.Atoi(name[1:]); err != nil {
			kind = strings.TrimSuffix(arrayType(s.columns[slices.Index(names, name[2:])]), "[]")
		} else if array := arrayType(s.args[n-1]); array != "" {
			kind = array
		}
		values += ", " + name + "::" + kind
		return "%L::" + kind
	})
	return strings.Replace(s.text, m[0], fmt.Sprintf("LATERAL tl_lookup(NULL::%s, format($q$%s$q$%s)) t", m[2], template, values), 1)
}

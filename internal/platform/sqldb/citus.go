package sqldb

import (
	"context"
	"database/sql"
	_ "embed" // for citus.sql
	"errors"
	"fmt"
	"strings"
)

//go:embed citus.sql
var citusFunctions string

// DistributedTables are those that Citus spreads over its workers, each by its first column. The change log
// and the rows that writers lock stay on the coordinator, so that they are ordered as on one PostgreSQL.
var DistributedTables = strings.Fields(`tl_tweets tl_user_tweets tl_deleted_tweets tl_tweet_names tl_tweet_scopes tl_retweets
	tl_responses tl_dependents tl_revisions tl_relations tl_relations_by_target tl_marks tl_marks_by_tweet tl_notifications tl_acts tl_terms
	tl_tallies tl_tallies_by_scope tl_like_minutes`)

// IsDistributed is an SQL condition for whether the large tables are distributed. It looks for a function
// that Distribute creates in the transaction that moves them, so it also runs on a PostgreSQL without Citus.
const IsDistributed = `to_regproc('tl_settle') IS NOT NULL`

// Distributed reports whether the large tables are distributed over Citus workers.
func (db *DB) Distributed(ctx context.Context) (distributed bool, err error) {
	if db.Postgres {
		err = db.Read.QueryRowContext(ctx, `SELECT `+IsDistributed).Scan(&distributed)
	}
	return distributed, err
}

// Workers returns how many Citus workers can hold shards. It is 0 without the extension.
func (db *DB) Workers(ctx context.Context) (workers int, err error) {
	var installed bool
	if db.Postgres {
		err = db.Read.QueryRowContext(ctx, `SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')`).Scan(&installed)
	}
	if installed {
		err = db.Read.QueryRowContext(ctx, `SELECT count(*) FROM pg_dist_node WHERE groupid <> 0 AND noderole = 'primary' AND isactive AND shouldhaveshards`).Scan(&workers)
	}
	return workers, err
}

// Distribute moves the large tables to the workers in one transaction, unless they are already there. An
// instance checks whether the tables are distributed only when it starts, so one that is running meanwhile
// becomes unready.
func (db *DB) Distribute(ctx context.Context) error {
	if workers, err := db.Workers(ctx); err != nil {
		return err
	} else if workers == 0 {
		return errors.New("the database is no Citus coordinator with workers: run CREATE EXTENSION citus and citus_add_node first")
	}
	return db.Tx(ctx, func(tx *sql.Tx) error {
		var done, migrating bool
		// A worker cannot see a function that another of this transaction's connections has made, so it gets one connection.
		if _, err := tx.ExecContext(ctx, `SET LOCAL citus.multi_shard_modify_mode = sequential; SET LOCAL statement_timeout = 0; LOCK tl_backfills`); err != nil {
			return err
		}
		if err := tx.QueryRowContext(ctx, `SELECT `+IsDistributed+`, EXISTS (SELECT FROM tl_backfills)`).Scan(&done, &migrating); err != nil || done {
			return err
		} else if migrating {
			return errors.New("the database is still being migrated: let a server finish starting on it first")
		}
		for _, table := range DistributedTables {
			_, err := tx.ExecContext(ctx, fmt.Sprintf(`SELECT create_distributed_table('%[1]s', (SELECT attname::text FROM pg_attribute WHERE attrelid = '%[1]s'::regclass AND attnum = 1));
				SELECT truncate_local_data_after_distributing_table('%[1]s')`, table))
			if err != nil {
				return fmt.Errorf("distribute %s: %w", table, err)
			}
		}
		_, err := tx.ExecContext(ctx, citusFunctions)
		return err
	})
}

// SnapshotAll is Snapshot for a reader of the distributed tables. Citus has no snapshot that spans its nodes,
// so the writers of those tables are held up until the transaction has begun on every node.
func (db *DB) SnapshotAll(ctx context.Context, fn func(*sql.Tx) error) error {
	if distributed, err := db.Distributed(ctx); err != nil {
		return err
	} else if !distributed {
		return db.Snapshot(ctx, fn)
	}
	gate, err := db.Write.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return err
	}
	defer func() { _ = gate.Rollback() }()
	// Each writer locks an account, moves a consumer or appends to the change log, and does those in this order.
	if _, err := gate.ExecContext(ctx, `SET LOCAL lock_timeout = '10s'; LOCK tl_users, tl_consumers, tl_changes IN SHARE MODE; SELECT tl_settle()`); err != nil {
		return fmt.Errorf("pause the writers: %w", err)
	}
	return db.Snapshot(ctx, func(tx *sql.Tx) error {
		// With one connection to each worker, the first query there fixes what all later ones see.
		if _, err := tx.ExecContext(ctx, `SET LOCAL citus.multi_shard_modify_mode = sequential; SELECT count(*) FROM tl_anchors`); err != nil {
			return err
		}
		if err := gate.Rollback(); err != nil {
			return err
		}
		return fn(tx)
	})
}

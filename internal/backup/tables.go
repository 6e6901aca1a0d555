package backup

import (
	"context"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

// backedUpTables lists the tables that a backup holds, of every version of the schema.
var backedUpTables = []string{
	"tl_log_partitions", "tl_log", "tl_log_keys", "tl_log_cursors", "tl_log_state", "tl_buckets",
	"tl_categories", "tl_removed_categories", "tl_scopes", "tl_blocklist",
	"tl_webhooks", "tl_webhook_messages", "tl_webhook_bursts",
	"tl_archive", archiveFiles, "tl_archive_trash",
	"tl_tweets", "tl_batches", "tl_user_tweets", "tl_deleted_tweets", "tl_tweet_names", "tl_tweet_keys", "tl_tweet_scopes",
	"tl_retweets", "tl_responses", "tl_dependents", "tl_revisions", "tl_terms", "tl_outdated",
	"tl_users", "tl_profiles", "tl_relations", "tl_relations_by_target", "tl_jobs",
	"tl_marks", "tl_marks_by_tweet", "tl_mark_counts", "tl_notifications", "tl_acts", "tl_inboxes",
	"tl_tallies", "tl_tallies_by_scope", "tl_like_minutes", "tl_log_transient",
	"tl_changes", "tl_consumers", "tl_backfills",
}

// seededTables lists the tables into which the migrations insert rows, so that they are not empty in a new
// database.
var seededTables = []string{"tl_archive", "tl_consumers"}

const (
	archiveFiles = "tl_archive_files"
	// serialTable is a sequence on PostgreSQL and a table on SQLite, so the manifest holds its value.
	serialTable = "tl_serial"
)

// existingTables returns those of backedUpTables that exist in the database's version of the schema.
func existingTables(ctx context.Context, db *sqldb.DB, q sqldb.Querier) (names []string, err error) {
	for _, name := range backedUpTables {
		if found, err := db.HasTable(ctx, q, name); err != nil {
			return nil, err
		} else if found {
			names = append(names, name)
		}
	}
	return names, nil
}

// liftTimeout turns off PostgreSQL's statement timeout for a transaction, since one statement copies a whole
// table.
func liftTimeout(ctx context.Context, db *sqldb.DB, tx sqldb.Querier) (err error) {
	if db.Postgres {
		_, err = tx.ExecContext(ctx, `SET LOCAL statement_timeout = 0`)
	}
	return err
}

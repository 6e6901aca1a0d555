package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"
)

const (
	backfillStep     = 5000
	progressInterval = 2 * time.Second
)

// backfillKey is the primary key of the last row that a backfill has dealt with.
type backfillKey struct {
	ID           int64  `json:",omitempty"`
	User, Target string `json:",omitempty"`
	Kind         Kind   `json:",omitempty"`
}

// backfillSteps holds, by the name in tl_backfills, a function that fills the lookup
// tables for the next rows after a key. It moves the key, and returns how many it found.
var backfillSteps = map[string]func(*Tx, context.Context, *backfillKey) (int, error){
	"tweets":    (*Tx).backfillTweets,
	"relations": (*Tx).backfillRelations,
}

// backfill fills the lookup tables from the rows that format 1 stored. Each step
// commits with its position, so a backfill that is killed goes on where it stopped,
// and instances that start together take turns.
func (db *DB) backfill(ctx context.Context, logger *slog.Logger) error {
	pending, err := column[string](ctx, db.Queries, query(`SELECT name FROM tl_backfills ORDER BY name`))
	if err != nil {
		return err
	}
	for _, name := range pending {
		var total, done int64
		if err := db.one(ctx, query(`SELECT count(*) FROM tl_`+name), &total); err != nil {
			return err
		}
		var reported time.Time
		for more := true; more; {
			if done, more, err = db.backfillOnce(ctx, name); err != nil {
				return fmt.Errorf("migrate %s to format 2; the next start goes on from here: %w", name, err)
			}
			if !more {
				done = total
			}
			if !more || time.Since(reported) >= progressInterval {
				reported = time.Now()
				logger.Info("migrating to format 2", "table", name, "rows_done", done, "rows", total)
			}
		}
	}
	return nil
}

func (db *DB) backfillOnce(ctx context.Context, name string) (done int64, more bool, err error) {
	err = db.Write(ctx, func(t *Tx) error {
		var text string
		// An update that changes nothing locks the row.
		err := t.each(ctx, query(`UPDATE tl_backfills SET done = done WHERE name = $1 RETURNING done, last_key`, name), func() { more = true }, &done, &text)
		if err != nil || !more {
			return err
		}
		var key backfillKey
		if text != "" {
			if err := json.Unmarshal([]byte(text), &key); err != nil {
				return err
			}
		}
		n, err := backfillSteps[name](t, ctx, &key)
		if err != nil {
			return err
		}
		if done, more = done+int64(n), n == backfillStep; !more {
			return t.exec(ctx, query(`DELETE FROM tl_backfills WHERE name = $1`, name))
		}
		encoded, _ := json.Marshal(key) // Numbers and strings cannot fail.
		return t.exec(ctx, query(`UPDATE tl_backfills SET done = $2, last_key = $3 WHERE name = $1`, name, done, string(encoded)))
	})
	return done, more, err
}

func (t *Tx) backfillTweets(ctx context.Context, key *backfillKey) (int, error) {
	var tweets []*Tweet
	var row Tweet
	err := t.each(ctx, query(`SELECT id, seq, user_id, external_id, row_key, retweet_of, deleted_at, text FROM tl_tweets WHERE id > $1 ORDER BY id LIMIT $2`,
		key.ID, backfillStep), func() { tweets, key.ID = append(tweets, new(row)), row.ID },
		&row.ID, &row.Offset, &row.User, &row.External, &row.RowKey, &row.Original, &row.DeletedAt, &row.Text)
	if err != nil {
		return 0, err
	}
	authors, err := keyed[int64, string](ctx, t.Queries, query(`SELECT id, user_id FROM tl_tweets WHERE id = ANY($1)`, pluck(only(tweets, isRetweet), original)))
	if err != nil {
		return 0, err
	}
	var dependents []Dependent
	for _, tweet := range tweets {
		if tweet.OriginalUser = authors[tweet.Original]; tweet.Live() && tweet.OriginalUser != "" {
			dependents = append(dependents, Dependent{tweet.OriginalUser, tweet.ID})
		}
	}
	outdated := only(tweets, func(t *Tweet) bool { return t.Live() && MayBeOutdated(t.Text) })
	if err := cmp.Or(t.InsertDependents(ctx, dependents), t.exec(ctx, insert("tl_outdated", "id", TweetIDs(outdated)))); err != nil {
		return 0, err
	}
	return len(tweets), t.insertLookups(ctx, tweets)
}

func (t *Tx) backfillRelations(ctx context.Context, key *backfillKey) (int, error) {
	var users, targets []string
	var kinds []int64
	err := t.each(ctx, query(`SELECT `+relationKey+` FROM tl_relations WHERE (`+relationKey+`) > ($1, $2, $3) ORDER BY `+relationKey+` LIMIT $4`,
		key.User, key.Kind, key.Target, backfillStep),
		func() {
			users, kinds, targets = append(users, key.User), append(kinds, int64(key.Kind)), append(targets, key.Target)
		},
		&key.User, &key.Kind, &key.Target)
	if err != nil {
		return 0, err
	}
	return len(users), t.exec(ctx, insert("tl_relations_by_target", relationKey, users, kinds, targets))
}

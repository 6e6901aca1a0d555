package timeline

import (
	"context"

	"github.com/trendline/trendline/timeline/internal/changelog"
)

// eraseStep bounds the rows that one transaction deletes, so that other writes
// get their turn.
const eraseStep = 1000

// Erase removes a user's tweets, deleted ones too, and all relations to and from
// the user, for good. After an error, call it again to finish.
func (s *Service) Erase(ctx context.Context, userID string) error {
	if err := checkUser(userID); err != nil {
		return err
	}
	for more := true; more; {
		err := s.writer.do(ctx, func(t *txn) (err error) {
			more, err = t.eraseSome(userID)
			return err
		})
		if err != nil {
			return err
		}
	}
	// The newest row of the log is never swept, so it must not name the user.
	err := s.writer.do(ctx, func(t *txn) error {
		t.log(changelog.Change{})
		return nil
	})
	if err != nil {
		return err
	}
	s.cache.drop(ctx, userID)
	if !s.db.Postgres { // SQLite's write-ahead log still holds the old pages.
		if _, err := s.db.Write.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`); err != nil {
			return unavailable(err)
		}
	}
	return nil
}

// eraseSome erases some of what a user has, and reports whether to go on.
func (t *txn) eraseSome(user string) (more bool, err error) {
	const selectOwn = `SELECT ` + recordColumns + ` FROM tl_tweets t WHERE t.user_id = $1 AND t.deleted_at = 0 LIMIT $2`
	live, err := t.records(t.ctx, query(selectOwn, user, eraseStep))
	if err != nil {
		return false, err
	}
	if done, err := t.remove(live); err != nil || !done {
		return true, err
	}
	gone, err := column[int64](t.ctx, t.store, query(`SELECT id FROM tl_tweets WHERE user_id = $1 AND deleted_at <> 0 LIMIT $2`, user, eraseStep))
	if err != nil {
		return false, err
	}
	if len(gone) > 0 {
		return true, t.exec(t.ctx, query(`DELETE FROM tl_tweets`).matching("tl_tweets", "id").over("id", gone))
	}

	for _, k := range []kind{follows, mutes, blocks} {
		var pairs []RelationRow
		var pair RelationRow
		for _, side := range []string{"user_id", "target_id"} {
			err := t.each(t.ctx, query(`SELECT user_id, target_id FROM tl_relations WHERE `+side+` = $1 AND kind = $2 LIMIT $3`, user, k, eraseStep),
				func() { pairs = append(pairs, pair) }, &pair.UserID, &pair.TargetID)
			if err != nil {
				return false, err
			}
		}
		if len(pairs) > 0 {
			return true, t.unrelate(k, pairs)
		}
	}

	t.log(changelog.Change{Kind: changelog.Erased, User: user})
	delete(t.deltas, user)
	return false, t.exec(t.ctx, query(`DELETE FROM tl_users WHERE id = $1`, user))
}

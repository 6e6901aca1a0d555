package webhook

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

const (
	// maxBacklog is how many messages may wait for one webhook. Past it, the oldest are dropped.
	maxBacklog = 100_000
	// stepRows bounds the rows that one transaction deletes or changes, since on SQLite every write waits for it.
	stepRows = 5000
)

// queue holds the webhooks and their backlogs. It is safe for concurrent use.
type queue struct {
	db *sqldb.DB
	// woken tells Service.Run that there may be work, or soon will be.
	woken chan struct{}
}

func (q *queue) wake() {
	select {
	case q.woken <- struct{}{}:
	default:
	}
}

// message is a row of tl_webhook_messages.
type message struct {
	seq           int64
	event         string
	origin, at    int64
	user, subject string
	attempts      int64
}

// jsonArrayRows returns an SQL table expression with a row for each element of the JSON array $2, in the column
// "value".
func (q *queue) jsonArrayRows() string {
	return q.db.Pick(`json_array_elements(CAST(CAST($2 AS text) AS json))`, `json_each($2)`)
}

func toJSON(value any) string {
	text, _ := json.Marshal(value) // Strings and numbers always encode.
	return string(text)
}

// push adds messages to the backlog of a locked webhook, and drops what no longer fits.
func (q *queue) push(ctx context.Context, tx *sql.Tx, h *hook, messages []message) error {
	if len(messages) == 0 {
		return nil
	}
	defer q.wake()
	rows := make([][]any, len(messages))
	for i, m := range messages {
		h.lastSeq++
		rows[i] = []any{h.lastSeq, m.event, m.origin, m.at, m.user, m.subject}
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO tl_webhook_messages (webhook, seq, type, origin, at, user_id, subject)
		SELECT CAST($1 AS text), CAST(value->>0 AS bigint), value->>1, CAST(value->>2 AS bigint), CAST(value->>3 AS bigint), value->>4, value->>5
		FROM `+q.jsonArrayRows(), h.name, toJSON(rows))
	if h.backlog += int64(len(messages)); err != nil || h.backlog <= maxBacklog {
		return err
	}
	n, err := h.remove(ctx, tx, amongOldest, h.backlog-maxBacklog)
	h.dropped += n
	return err
}

// amongOldest is the condition that a message is one of its webhook's oldest $2.
const amongOldest = `seq <= (SELECT max(seq) FROM (SELECT seq FROM tl_webhook_messages WHERE webhook = $1 ORDER BY seq LIMIT $2) oldest)`

// remove deletes a locked webhook's messages that meet a condition, whose arguments start at $2.
func (h *hook) remove(ctx context.Context, tx *sql.Tx, condition string, args ...any) (int64, error) {
	n, err := sqldb.Affected(ctx, tx, `DELETE FROM tl_webhook_messages WHERE webhook = $1 AND `+condition, append([]any{h.name}, args...)...)
	h.backlog -= n
	return n, err
}

// removeListed deletes a locked webhook's messages by their numbers.
func (q *queue) removeListed(ctx context.Context, tx *sql.Tx, h *hook, seqs []int64) (int64, error) {
	if len(seqs) == 0 {
		return 0, nil
	}
	return h.remove(ctx, tx, q.db.Pick(`seq = ANY(ARRAY(SELECT CAST(CAST(value AS text) AS bigint) FROM `+q.jsonArrayRows()+`))`,
		`seq IN (SELECT value FROM `+q.jsonArrayRows()+`)`), toJSON(seqs))
}

// inSteps repeats a change to a locked webhook, each time in a new transaction, while it affects stepRows
// rows. It stops after as many steps as a full backlog takes, even if more rows keep coming.
func (q *queue) inSteps(ctx context.Context, name string, step func(context.Context, *sql.Tx, *hook) (int64, error)) (err error) {
	for i, n := 0, int64(stepRows); i < maxBacklog/stepRows && n >= stepRows && err == nil; i++ {
		err = q.update(ctx, name, func(ctx context.Context, tx *sql.Tx, h *hook) (err error) {
			n, err = step(ctx, tx, h)
			return err
		})
	}
	return err
}

// retryNow makes the messages that wait for a retry due at once.
func (q *queue) retryNow(ctx context.Context, name string, now time.Time) error {
	return q.inSteps(ctx, name, func(ctx context.Context, tx *sql.Tx, h *hook) (int64, error) {
		return sqldb.Affected(ctx, tx, `UPDATE tl_webhook_messages SET due_at = $2 WHERE webhook = $1 AND seq IN
			(SELECT seq FROM tl_webhook_messages WHERE webhook = $1 AND due_at > $2 LIMIT $3)`, h.name, now.UnixMilli(), stepRows)
	})
}

// due returns up to limit of the messages that may be sent now: first those that were never tried, oldest first.
func (h *hook) due(ctx context.Context, tx *sql.Tx, now time.Time, limit int) (messages []message, err error) {
	err = sqldb.Each(ctx, tx, func(rows *sql.Rows) error {
		var m message
		err := rows.Scan(&m.seq, &m.event, &m.origin, &m.at, &m.user, &m.subject, &m.attempts)
		messages = append(messages, m)
		return err
	}, `SELECT seq, type, origin, at, user_id, subject, attempts FROM tl_webhook_messages
		WHERE webhook = $1 AND due_at <= $2 ORDER BY due_at, seq LIMIT $3`, h.name, now.UnixMilli(), limit)
	return messages, err
}

// postpone counts a failed attempt at a message, and sets the time of the next.
func (h *hook) postpone(ctx context.Context, tx *sql.Tx, m message, until time.Time) error {
	_, err := tx.ExecContext(ctx, `UPDATE tl_webhook_messages SET attempts = attempts + 1, due_at = $3 WHERE webhook = $1 AND seq = $2`,
		h.name, m.seq, until.UnixMilli())
	return err
}

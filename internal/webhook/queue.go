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
	// maxAge is how long after its event a message is dropped.
	maxAge = 3 * 24 * time.Hour
	// expiryStep bounds the messages that one transaction drops for their age.
	expiryStep = 5000
)

// Queue holds the webhooks and their backlogs. It is safe for concurrent use.
type Queue struct {
	db *sqldb.DB
	// stirred tells Service.Run that there may be work, or soon will be.
	stirred chan struct{}
}

// NewQueue returns the queue in a database.
func NewQueue(db *sqldb.DB) *Queue { return &Queue{db: db, stirred: make(chan struct{}, 1)} }

func (q *Queue) stir() {
	select {
	case q.stirred <- struct{}{}:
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

// listed is SQL for a table of the elements of the JSON array $2, whose column is "value".
func (q *Queue) listed() string {
	return q.db.Pick(`json_array_elements(CAST(CAST($2 AS text) AS json))`, `json_each($2)`)
}

func toJSON(value any) string {
	text, _ := json.Marshal(value) // Strings and numbers always encode.
	return string(text)
}

// push adds messages to the backlog of a locked webhook, and drops what no longer fits.
func (q *Queue) push(ctx context.Context, tx *sql.Tx, h *hook, messages []message) error {
	if len(messages) == 0 {
		return nil
	}
	defer q.stir()
	rows := make([][]any, len(messages))
	for i, m := range messages {
		h.lastSeq++
		rows[i] = []any{h.lastSeq, m.event, m.origin, m.at, m.user, m.subject}
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO tl_webhook_messages (webhook, seq, type, origin, at, user_id, subject)
		SELECT CAST($1 AS text), CAST(value->>0 AS bigint), value->>1, CAST(value->>2 AS bigint), CAST(value->>3 AS bigint), value->>4, value->>5
		FROM `+q.listed(), h.name, toJSON(rows))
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
func (q *Queue) removeListed(ctx context.Context, tx *sql.Tx, h *hook, seqs []int64) (int64, error) {
	if len(seqs) == 0 {
		return 0, nil
	}
	return h.remove(ctx, tx, q.db.Pick(`seq = ANY(ARRAY(SELECT CAST(CAST(value AS text) AS bigint) FROM `+q.listed()+`))`,
		`seq IN (SELECT value FROM `+q.listed()+`)`), toJSON(seqs))
}

// overdue reports whether the oldest message has outlived maxAge.
func (h *hook) overdue(now time.Time) bool {
	return h.backlog > 0 && h.oldestAt < now.Add(-maxAge).UnixMilli()
}

// expire drops some of the messages that have outlived maxAge.
func (q *Queue) expire(ctx context.Context, name string, now time.Time) error {
	return q.update(ctx, name, func(ctx context.Context, tx *sql.Tx, h *hook) error {
		n, err := h.remove(ctx, tx, amongOldest+` AND at < $3`, expiryStep, now.Add(-maxAge).UnixMilli())
		h.dropped += n
		return err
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

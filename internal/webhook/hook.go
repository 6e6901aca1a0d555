package webhook

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// sqlTimeout ends the wait for a database that has stopped answering.
const sqlTimeout = 10 * time.Second

// The reasons for a pause. A restore writes a third, "restore".
const (
	pausedByRequest  = "request"
	pausedByReceiver = "receiver"
)

// hook is a row of tl_webhooks, whose migration explains the columns.
type hook struct {
	name      string
	createdAt int64
	url       string

	secret, oldSecret string
	rotatedAt         int64

	events   string
	rising   Rising
	pausedBy string

	lastSeq, backlog, delivered, dropped int64

	failures, retryAt int64
	lastError         string
	lastErrorAt       int64

	sender, scanner           string
	senderUntil, scannerUntil int64

	// oldestAt is the time of the webhook's oldest message, and dueAt the earliest time at which a message is
	// due. They and firstEnd are computed by readHooks, and are not columns.
	oldestAt, dueAt int64
	// firstEnd is the earliest end of its bursts, or 0.
	firstEnd int64
}

const hookColumns = `name, created_at, url, secret, old_secret, rotated_at, events, rising_category, rising_window, rising_users, paused_by,
	last_seq, backlog, delivered, dropped, failures, retry_at, last_error, last_error_at, sender, sender_until, scanner, scanner_until`

// fields returns pointers in the order of hookColumns.
func (h *hook) fields() []any {
	return []any{&h.name, &h.createdAt, &h.url, &h.secret, &h.oldSecret, &h.rotatedAt, &h.events, &h.rising.Category, &h.rising.Window, &h.rising.MinUsers, &h.pausedBy,
		&h.lastSeq, &h.backlog, &h.delivered, &h.dropped, &h.failures, &h.retryAt, &h.lastError, &h.lastErrorAt, &h.sender, &h.senderUntil, &h.scanner, &h.scannerUntil}
}

func (h *hook) wants(event string) bool { return slices.Contains(strings.Fields(h.events), event) }

// wantsChanges reports whether any of its events comes from the timelines.
func (h *hook) wantsChanges() bool { return h.events != trendRising }

// sameReceiver reports whether two versions of a webhook have the same URL and secret. Only then do the
// failures of one count against the other.
func (h *hook) sameReceiver(other *hook) bool { return h.url == other.url && h.secret == other.secret }

// ready reports whether a round may start.
func (h *hook) ready(now time.Time) bool {
	return h.backlog > 0 && h.pausedBy == "" && max(h.dueAt, h.retryAt, h.senderUntil) <= now.UnixMilli()
}

// readHooks returns the webhooks that rest selects, which is the SQL after the FROM clause.
func readHooks(ctx context.Context, q sqldb.Querier, rest string, args ...any) (hooks []*hook, err error) {
	err = sqldb.Each(ctx, q, func(rows *sql.Rows) error {
		h := &hook{}
		hooks = append(hooks, h)
		return rows.Scan(append(h.fields(), &h.oldestAt, &h.dueAt, &h.firstEnd)...)
	}, `SELECT `+hookColumns+`,
		coalesce((SELECT at FROM tl_webhook_messages WHERE webhook = w.name ORDER BY seq LIMIT 1), 0),
		coalesce((SELECT min(due_at) FROM tl_webhook_messages WHERE webhook = w.name), 0),
		coalesce((SELECT min(ends_at) FROM tl_webhook_bursts WHERE webhook = w.name), 0)
		FROM tl_webhooks w `+rest, args...)
	return hooks, err
}

// saveHook is the statement that stores a new or changed webhook.
var saveHook = func() string {
	var values, updates []string
	for i, column := range strings.Fields(strings.ReplaceAll(hookColumns, ",", "")) {
		values, updates = append(values, fmt.Sprint("$", i+1)), append(updates, column+" = excluded."+column)
	}
	return `INSERT INTO tl_webhooks (` + hookColumns + `) VALUES (` + strings.Join(values, ", ") + `)
		ON CONFLICT (name) DO UPDATE SET ` + strings.Join(updates[1:], ", ")
}()

func (h *hook) save(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, saveHook, h.fields()...)
	return err
}

// all returns every webhook, in order of name.
func (q *queue) all(ctx context.Context) ([]*hook, error) {
	ctx, cancel := context.WithTimeout(ctx, sqlTimeout)
	defer cancel()
	hooks, err := readHooks(ctx, q.db.Read, `ORDER BY name`)
	return hooks, unavailable(err)
}

// lockAll returns every webhook in order of name, and locks their rows until the transaction ends.
func (q *queue) lockAll(ctx context.Context, tx *sql.Tx) ([]*hook, error) {
	return readHooks(ctx, tx, `ORDER BY name`+q.forUpdate())
}

// update locks a webhook, and saves what change does to it, in one transaction.
func (q *queue) update(ctx context.Context, name string, change func(context.Context, *sql.Tx, *hook) error) error {
	ctx, cancel := context.WithTimeout(ctx, sqlTimeout)
	defer cancel()
	return unavailable(q.db.Tx(ctx, func(tx *sql.Tx) error {
		hooks, err := readHooks(ctx, tx, `WHERE name = $1`+q.forUpdate(), name)
		if err != nil {
			return err
		} else if len(hooks) == 0 {
			return noWebhook(name)
		}
		h, before := hooks[0], *hooks[0]
		if err := change(ctx, tx, h); err != nil || *h == before {
			return err
		}
		return h.save(ctx, tx)
	}))
}

// forUpdate is empty on SQLite, where a write transaction locks everything.
func (q *queue) forUpdate() string { return q.db.Pick(` FOR UPDATE OF w`, ``) }

func noWebhook(name string) error { return fault.NotFound.New("there is no webhook %q", name) }

func unavailable(err error) error {
	return fault.Unavailable.Cover(sqldb.NameDiskFull(err), "the database is unavailable")
}

package timeline

import (
	"context"
	"database/sql"
	"math/rand/v2"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/changelog"
)

// lockWrites makes PostgreSQL run timeline writes one transaction at a time, as
// SQLite does. That is what numbers changes in commit order.
const lockWrites = `SELECT pg_advisory_xact_lock(8388068007926115694)`

// txn is a write transaction. It holds the only write lock, so what it reads
// stays true until it commits.
type txn struct {
	store
	ctx  context.Context
	opts *Options
	now  time.Time
	head changelog.Head
	// highestID is at least that of every stored tweet, so a higher one is free.
	highestID int64

	changes []changelog.Change
	counts  []Count
	deltas  map[string]*account
}

func (w *writer) begin(ctx context.Context, tx *sql.Tx) (*txn, error) {
	t := &txn{store: store{tx, w.db.Postgres}, ctx: ctx, opts: w.opts, deltas: map[string]*account{}}
	if t.postgres {
		if err := t.exec(ctx, query(lockWrites)); err != nil {
			return nil, err
		}
	}
	h := &t.head
	err := t.one(ctx, query(`SELECT seq, epoch, clock, lag, serial, coalesce((SELECT max(id) FROM tl_tweets), 0)
		FROM tl_changes ORDER BY seq DESC LIMIT 1`), &h.Seq, &h.Epoch, &h.Clock, &h.Lag, &h.Serial, &t.highestID)
	if err != nil {
		return nil, err
	}
	if t.now = t.opts.Now(); t.now.Before(snowflake.Epoch) || !t.now.Before(snowflake.End) {
		return nil, fault.Unavailable.New("the server's clock reads %s, which no tweet id can hold", t.now.Format(time.RFC3339))
	}
	h.Stamp, h.Clock = rand.Int64()|1, max(h.Clock, t.now.UnixMilli())
	return t, nil
}

// log adds a change to the log, and returns its number.
func (t *txn) log(c changelog.Change) int64 {
	t.changes = append(t.changes, c)
	t.head.Seq++
	return t.head.Seq
}

// renew ends an epoch, unless another instance already has. That voids all that
// any instance or Redis has cached. A new database has the epoch 0.
func (w *writer) renew(ctx context.Context, epoch int64) error {
	return w.do(ctx, func(t *txn) error {
		if t.head.Epoch == epoch || t.head.Epoch == 0 {
			t.head.Epoch = 1 + rand.Int64N(1<<40)
			t.log(changelog.Change{})
		}
		return nil
	})
}

// finish writes what the transaction has gathered.
func (t *txn) finish(tx *sql.Tx) error {
	if len(t.changes) == 0 {
		return nil
	}
	if err := t.saveAccounts(nil); err != nil {
		return err
	}
	if t.opts.Hook != nil && len(t.counts) > 0 {
		if err := t.opts.Hook(t.ctx, tx, t.counts); err != nil {
			// Whatever its kind, it is not the fault of each request in the group.
			return fault.Unavailable.Wrap(err, "hashtags and retweets cannot be counted now")
		}
	}
	h := t.head
	return t.exec(t.ctx, query(`INSERT INTO tl_changes (seq, stamp, epoch, clock, lag, serial, at, body) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		h.Seq, h.Stamp, h.Epoch, h.Clock, h.Lag, h.Serial, t.now.UnixMilli(), changelog.Encode(t.changes)))
}

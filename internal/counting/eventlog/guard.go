package eventlog

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"time"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// keyTTL is how long an idempotency key is remembered.
const keyTTL = 24 * time.Hour

// guard applies a request's guards, and stores their outcome in r.receipt and r.err. It returns an
// error only if the database fails.
func (l *Log) guard(ctx context.Context, tx sqldb.Querier, r *request) error {
	r.receipt = record.Receipt{Events: r.Events}
	err := l.claimKey(ctx, tx, r)
	if err == nil && !r.receipt.Replayed {
		if err = moveCursor(ctx, tx, r.Append); err == nil {
			err = register(ctx, tx, r.Categories, r.MaxCategories)
		}
	}
	if _, refused := errors.AsType[*fault.Error](err); refused {
		r.receipt, r.err = record.Receipt{}, err
		return nil
	}
	return err
}

func digest(b []byte) []byte {
	sum := sha256.Sum256(b)
	return sum[:16]
}

// claimKey records the request's key, or finds its first use. A concurrent claim
// on another instance makes it wait for that one's commit.
func (l *Log) claimKey(ctx context.Context, tx sqldb.Querier, r *request) error {
	if r.Key == "" {
		return nil
	}
	now := l.Now()
	n, err := sqldb.Affected(ctx, tx, `
		INSERT INTO tl_log_keys AS k (key_hash, fingerprint, events, expires_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (key_hash) DO UPDATE SET fingerprint = $2, events = $3, expires_at = $4 WHERE k.expires_at < $5`,
		digest([]byte(r.Key)), digest(r.Fingerprint), r.Events, now.Add(keyTTL).UnixMilli(), now.UnixMilli())
	if err != nil || n == 1 {
		return err
	}
	r.receipt, err = findKey(ctx, tx, r.Append, now)
	return err
}

func findKey(ctx context.Context, q sqldb.Querier, a record.Append, now time.Time) (record.Receipt, error) {
	first := record.Receipt{Replayed: true}
	var fingerprint []byte
	err := q.QueryRowContext(ctx, `SELECT fingerprint, events FROM tl_log_keys WHERE key_hash = $1 AND expires_at >= $2`,
		digest([]byte(a.Key)), now.UnixMilli()).Scan(&fingerprint, &first.Events)
	if err == nil && !bytes.Equal(fingerprint, digest(a.Fingerprint)) {
		err = fault.Conflict.New("Idempotency-Key: it was used before with another body")
	}
	return first, err
}

func moveCursor(ctx context.Context, tx sqldb.Querier, a record.Append) error {
	if a.Cursor == "" {
		return nil
	}
	query := `UPDATE tl_log_cursors SET pos = $3 WHERE name = $1 AND pos = $2`
	if a.From == 0 {
		query = `INSERT INTO tl_log_cursors AS c (name, pos) VALUES ($1, $3) ON CONFLICT (name) DO UPDATE SET pos = $3 WHERE c.pos = $2`
	}
	n, err := sqldb.Affected(ctx, tx, query, a.Cursor, a.From, a.To)
	if err != nil || n == 1 {
		return err
	}
	return record.ErrCursorMoved
}

// Cursor returns where a cursor stands, which is 0 until it has moved.
func (l *Log) Cursor(ctx context.Context, name string) (pos int64, err error) {
	err = l.db.Read.QueryRowContext(ctx, `SELECT pos FROM tl_log_cursors WHERE name = $1`, name).Scan(&pos)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return pos, unavailable(err)
}

// Admit refuses what Append would refuse for its key or its categories, and
// registers the categories. It neither appends nor records the key.
func (l *Log) Admit(ctx context.Context, a record.Append) (record.Receipt, error) {
	if a.Key != "" {
		if first, err := findKey(ctx, l.db.Read, a, l.Now()); !errors.Is(err, sql.ErrNoRows) {
			return first, unavailable(err)
		}
	}
	var err error
	if len(a.Categories) > 0 {
		err = l.db.Tx(ctx, func(tx *sql.Tx) error { return register(ctx, tx, a.Categories, a.MaxCategories) })
	}
	return record.Receipt{Events: a.Events}, unavailable(err)
}

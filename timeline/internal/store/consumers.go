package store

import (
	"cmp"
	"context"
)

// Position returns the last change that a consumer has dealt with.
func (q Queries) Position(ctx context.Context, consumer string) (seq int64, err error) {
	err = q.one(ctx, query(`SELECT seq FROM tl_consumers WHERE name = $1`, consumer), &seq)
	return seq, cmp.Or(err, q.Settle(ctx))
}

// AddConsumer gives a consumer a position, unless it has one.
func (db *DB) AddConsumer(ctx context.Context, consumer string, seq int64) error {
	var known bool
	if err := db.one(ctx, query(`SELECT true FROM tl_consumers WHERE name = $1`, consumer), &known); err != nil || known {
		return err
	}
	return db.Write(ctx, func(t *Tx) error {
		return t.exec(ctx, query(`INSERT INTO tl_consumers VALUES ($1, $2) ON CONFLICT (name) DO NOTHING`, consumer, seq))
	})
}

// Advance moves a consumer's position, and locks it until the transaction ends. It
// does nothing if the position is no longer from, or if the log has lost the head
// up to which the consumer read it.
func (t *Tx) Advance(ctx context.Context, consumer string, from, to int64, read Head) (moved bool, err error) {
	err = t.one(ctx, query(`UPDATE tl_consumers SET seq = $3 WHERE name = $1 AND seq = $2
		AND EXISTS (SELECT 1 FROM tl_changes WHERE seq = $4 AND stamp = $5) RETURNING true`, consumer, from, to, read.Seq, read.Stamp), &moved)
	return moved, cmp.Or(err, t.Settle(ctx))
}

// HoldConsumer keeps a consumer from writing until the transaction ends.
func (t *Tx) HoldConsumer(ctx context.Context, consumer string) error {
	return cmp.Or(t.exec(ctx, query(`UPDATE tl_consumers SET seq = seq WHERE name = $1`, consumer)), t.Settle(ctx))
}

// SkipTo moves a consumer's position forward to a head, unless the log has lost that head.
func (t *Tx) SkipTo(ctx context.Context, consumer string, head Head) error {
	return t.exec(ctx, query(`UPDATE tl_consumers SET seq = $2 WHERE name = $1 AND seq < $2
		AND EXISTS (SELECT 1 FROM tl_changes WHERE seq = $2 AND stamp = $3)`, consumer, head.Seq, head.Stamp))
}

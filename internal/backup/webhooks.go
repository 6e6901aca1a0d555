package backup

import (
	"context"
	"database/sql"
	"slices"
)

// Webhooks returns how many webhooks the backup holds.
func (m Manifest) Webhooks() int64 {
	if i := slices.IndexFunc(m.Tables, func(t table) bool { return t.Name == "tl_webhooks" }); i >= 0 {
		return m.Tables[i].Rows
	}
	return 0
}

// pauseWebhooks keeps a restored database from calling the original's receivers until its operator says so.
func (m Manifest) pauseWebhooks(ctx context.Context, tx *sql.Tx) (err error) {
	if m.Webhooks() > 0 {
		_, err = tx.ExecContext(ctx, `UPDATE tl_webhooks SET paused_by = coalesce(nullif(paused_by, ''), 'restore'), sender_until = 0, scanner_until = 0`)
	}
	return err
}

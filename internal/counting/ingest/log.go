package ingest

import (
	"context"
	"database/sql"

	"github.com/trendline/trendline/internal/counting/fold"
	"github.com/trendline/trendline/internal/counting/record"
)

// Log is the event log, with all else that Redis must not be the only one to know.
type Log interface {
	fold.Log

	UserSeed() uint64
	Append(ctx context.Context, a record.Append) (record.Receipt, error)
	Admit(ctx context.Context, a record.Append) (record.Receipt, error)
	AppendTx(ctx context.Context, tx *sql.Tx, r record.Record) error
	Cursor(ctx context.Context, name string) (int64, error)
	SetBlocked(ctx context.Context, category, item string, blocked bool) error
	Blocklist(ctx context.Context, known *record.Blocklist) (*record.Blocklist, error)
}

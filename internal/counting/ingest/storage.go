package ingest

import (
	"context"
	"database/sql"

	"github.com/trendline/trendline/internal/counting/fold"
	"github.com/trendline/trendline/internal/counting/record"
)

// Storage is where an engine keeps everything other than its buckets. Packages eventlog and memlog each
// provide one.
type Storage struct {
	Log       Log
	Snapshots fold.Snapshots
	Registry  Registry
}

// Log is the event log.
type Log interface {
	fold.Log

	UserSeed() uint64
	Append(ctx context.Context, a record.Append) (record.Receipt, error)
	Admit(ctx context.Context, a record.Append) (record.Receipt, error)
	AppendTx(ctx context.Context, tx *sql.Tx, r record.Record) error
	Cursor(ctx context.Context, name string) (int64, error)
}

// Registry keeps the categories, their scopes and the blocklist.
type Registry interface {
	Categories(ctx context.Context) ([]string, error)
	Settings(ctx context.Context, known *record.Settings) (*record.Settings, error)
	SetCategory(ctx context.Context, name string, change record.CategoryChange, limit int) error
	RemoveCategory(ctx context.Context, name string) error
	Scopes(ctx context.Context, category string) ([]string, error)
	AdmitScopes(ctx context.Context, tx *sql.Tx, category string, scopes []string, limit int) (record.Admission, error)

	SetBlocked(ctx context.Context, category, item string, blocked bool) error
	Blocklist(ctx context.Context, known *record.Blocklist) (*record.Blocklist, error)
}

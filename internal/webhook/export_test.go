package webhook

import (
	"context"
	"database/sql"

	"github.com/trendline/trendline/internal/webhook/outbox"
)

// Enqueue queues changes as if the timelines had made them.
func (s *Service) Enqueue(ctx context.Context, changes ...outbox.Change) error {
	return s.queue.db.Tx(ctx, func(tx *sql.Tx) error { return s.queue.enqueue(ctx, tx, changes) })
}

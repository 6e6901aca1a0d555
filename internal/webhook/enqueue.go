package webhook

import (
	"context"
	"database/sql"

	"github.com/trendline/trendline/internal/webhook/outbox"
)

// enqueue makes messages of the timelines' changes, for each webhook that wants them.
func (q *queue) enqueue(ctx context.Context, tx *sql.Tx, changes []outbox.Change) error {
	hooks, err := q.lockAll(ctx, tx)
	for i := 0; i < len(hooks) && err == nil; i++ {
		err = q.enqueueFor(ctx, tx, hooks[i], changes)
	}
	return err
}

func (q *queue) enqueueFor(ctx context.Context, tx *sql.Tx, h *hook, changes []outbox.Change) error {
	before := *h
	var messages []message
	for _, c := range changes {
		if h.wants(c.Type) {
			messages = append(messages, message{event: c.Type, origin: c.Seq, at: c.Time.UnixMilli(), user: c.UserID, subject: c.ID})
		}
	}
	if err := q.push(ctx, tx, h, messages); err != nil {
		return err
	}
	for _, c := range changes {
		if c.Type != outbox.UserErased || h.backlog == 0 {
			continue
		}
		// The waiting notifications of an erased user would keep the user's id.
		if _, err := h.remove(ctx, tx, `user_id <> '' AND user_id = $2 AND origin < $3`, c.UserID, c.Seq); err != nil {
			return err
		}
	}
	if *h == before {
		return nil
	}
	return h.save(ctx, tx)
}

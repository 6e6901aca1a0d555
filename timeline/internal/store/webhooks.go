package store

import "context"

// WebhooksNeedChanges reports whether a webhook takes events of the timelines, or still has a
// message that an erasure would have to remove.
func (q Queries) WebhooksNeedChanges(ctx context.Context) (needed bool, err error) {
	err = q.one(ctx, query(`SELECT true WHERE EXISTS (SELECT 1 FROM tl_webhooks WHERE events <> 'trend.rising')
		OR EXISTS (SELECT 1 FROM tl_webhook_messages WHERE user_id <> '')`), &needed)
	return needed, err
}

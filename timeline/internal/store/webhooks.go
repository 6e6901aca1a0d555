package store

import "context"

// WebhooksNeedChanges reports whether a webhook takes events of the timelines, or still has a
// message that an erasure would have to remove.
func (q Queries) WebhooksNeedChanges(ctx context.Context) (needed bool, err error) {
	err = q.one(ctx, query(`SELECT true WHERE EXISTS (SELECT 1 FROM tl_webhooks WHERE events <> 'trend.rising')
		OR EXISTS (SELECT 1 FROM tl_webhook_messages WHERE user_id <> '')`), &needed)
	return needed, err
}

// SkipTo moves a consumer's position forward to a head, unless the log has lost that head.
func (t *Tx) SkipTo(ctx context.Context, consumer string, head Head) error {
	return t.exec(ctx, query(`UPDATE tl_consumers SET seq = $2 WHERE name = $1 AND seq < $2
		AND EXISTS (SELECT 1 FROM tl_changes WHERE seq = $2 AND stamp = $3)`, consumer, head.Seq, head.Stamp))
}

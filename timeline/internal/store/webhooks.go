package store

import "context"

// HasWebhooks reports whether a server has defined a webhook in this database.
func (q Queries) HasWebhooks(ctx context.Context) (found bool, err error) {
	err = q.one(ctx, query(`SELECT true FROM tl_webhooks ORDER BY name LIMIT 1`), &found)
	return found, err
}

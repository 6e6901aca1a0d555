package api

import "github.com/trendline/trendline/internal/webhook"

func (h *handlers) listWebhooks(c *call) error {
	list, err := h.Webhooks.List(c.ctx)
	return c.ok(map[string]any{"webhooks": list}, err)
}

func (h *handlers) getWebhook(c *call) error { return c.ok(h.Webhooks.Get(c.ctx, c.param("name"))) }

func (h *handlers) putWebhook(c *call) error {
	var change webhook.Change
	err := c.decode(map[string]any{"url": &change.URL, "secret": &change.Secret, "events": &change.Events, "rising": &change.Rising, "paused": &change.Paused})
	if err != nil {
		return err
	}
	return c.ok(h.Webhooks.Put(c.ctx, c.param("name"), change))
}

func (h *handlers) deleteWebhook(c *call) error {
	return c.noContent(h.Webhooks.Delete(c.ctx, c.param("name")))
}

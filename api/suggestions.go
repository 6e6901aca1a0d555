package api

func suggestions(c *call) error {
	var limit int
	if err := optional(c, "limit", &limit, upTo(maxLimit)); err != nil {
		return err
	}
	users, err := c.timelines().Suggestions(c.ctx, c.param("id"), limit)
	return c.ok(map[string]any{"users": users}, err)
}

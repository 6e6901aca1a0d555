package trending

import (
	"context"

	"github.com/trendline/trendline/internal/counting/record"
)

// Category is a category's settings.
type Category struct {
	Name string `json:"name"`
	// Scopes are the combinations of fields that its events are also counted by, such as
	// {{"country"}, {"country", "department"}}.
	Scopes [][]string `json:"scopes"`
	// Public says that the server shows the category to user tokens. The Engine itself
	// answers every caller.
	Public bool `json:"public"`
}

// CategoryChange is a change to a Category. A field that is nil keeps its value. To remove all scopes,
// set Scopes to an empty list that is not nil.
type CategoryChange struct {
	// Scopes are at most 8 combinations, of 1 to 4 fields each.
	Scopes [][]string
	Public *bool
}

// Categories lists the categories that have had events or been declared, in order.
func (e *Engine) Categories(ctx context.Context) ([]string, error) { return e.pipeline.Categories(ctx) }

// Category returns a category's settings, or ErrNotFound.
func (e *Engine) Category(ctx context.Context, name string) (Category, error) {
	c, err := e.pipeline.Category(ctx, name)
	return Category(c), err
}

// SetCategory changes a category's settings, creating it if need be, and returns them.
// A new category is public, and has no scopes. Scopes count from now on, not backwards.
// Other engines follow within a second.
func (e *Engine) SetCategory(ctx context.Context, name string, change CategoryChange) (Category, error) {
	defer e.invalidateAnswers()
	c, err := e.pipeline.SetCategory(ctx, name, record.CategoryChange(change))
	return Category(c), err
}

// RemoveCategory removes a category with its settings and counts, so that it no longer counts towards
// Options.MaxCategories. Its blocked items stay blocked, and a later event starts it afresh.
// RemoveCategory returns ErrNotFound if there is no such category, and ErrInvalid for one that tweets
// count into, such as "hashtag".
func (e *Engine) RemoveCategory(ctx context.Context, name string) error {
	defer e.invalidateAnswers()
	return e.pipeline.RemoveCategory(ctx, name)
}

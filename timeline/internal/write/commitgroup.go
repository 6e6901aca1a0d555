package write

// commitGroup holds the requests that share one transaction. The number of statements does not depend on the
// number of requests.
type commitGroup struct {
	posts     []*Post
	links     []*Link
	deletions []*deletion
	// A group with markings has nothing else.
	markings []*Marking
}

// apply gives each request its outcome. It may be called again, in a new transaction.
func (g commitGroup) apply(t *txn) error {
	if err := t.start(len(g.posts) + len(g.markings)); err != nil {
		return err
	}
	if len(g.markings) > 0 {
		return t.changeMarks(g.markings)
	}
	plan := lockPlan{}
	for _, l := range g.links {
		l.planLocks(plan)
	}
	for _, d := range g.deletions {
		plan.lock(d.users...)
	}
	if err := t.planPosts(g.posts, plan); err != nil {
		return err
	}
	if err := t.lock(plan); err != nil {
		return err
	}
	if err := t.changeRelations(g.links); err != nil {
		return err
	}
	if err := t.deleteTweets(g.deletions); err != nil {
		return err
	}
	return t.addPosts(g.posts)
}

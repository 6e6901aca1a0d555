package private

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
)

// atOnce is the most writes that run together.
const atOnce = 4

// states returns every state that the model passes through as actions run in any order. It
// returns none if the order changes a status or the last state.
func states(m *model, actions []action) []*model {
	// A set of actions is a number with a bit for each.
	after, outcomes := make([]*model, 1<<len(actions)), make([]outcome, len(actions))
	after[0] = m.clone()
	for set := 1; set < len(after); set++ {
		for i, a := range actions {
			if set&(1<<i) == 0 {
				continue
			}
			next := after[set&^(1<<i)].clone()
			result := a.apply(next)
			if (outcomes[i] != nil && !slices.Equal(result, outcomes[i])) || (after[set] != nil && !reflect.DeepEqual(next, after[set])) {
				return nil
			}
			after[set], outcomes[i] = next, result
		}
	}
	return after
}

// allAtOnce runs writes whose order does not matter together, beside readers and a disturbance.
// Whatever a reader is served must have been visible to that reader after some of the writes.
func (tr *trial) allAtOnce() {
	var actions []action
	var possible []*model
	var later []card
	for len(actions) < atOnce && len(later) < atOnce {
		c := tr.draw()
		with := append(slices.Clone(actions), c())
		if all := states(tr.model, with); all != nil {
			actions, possible = with, all
		} else {
			later = append(later, c)
		}
	}
	tr.deck = append(later, tr.deck...)

	var tasks []func() error
	served := make([]struct {
		request
		reply object
	}, 6)
	for pair := range slices.Chunk(served, 2) {
		for i := range pair {
			user := tr.user()
			r := pick(tr.rng, tr.reads(user, []string{tr.user()}, []label{tr.target(operator)}))()
			if i == 0 {
				r.path = userPath(user) + pick(tr.rng, []string{"/home", "/home", "/notifications", "/for-you"})
			}
			pair[i].request = request{to: tr.either(tr.rng), user: user, method: get, path: r.path}
		}
		tasks = append(tasks, func() (err error) {
			for i := 0; i < len(pair) && err == nil; i++ {
				_, pair[i].reply, err = tr.send(pair[i].request, slices.Concat(ok, forbidden, notFound))
			}
			return err
		})
	}
	rng := rand.New(rand.NewPCG(tr.rng.Uint64(), 0))
	tasks = append(tasks, func() error { return tr.disturb(rng) })
	replies := make([]object, len(actions))
	for i, a := range actions {
		req, want := tr.requestFor(a), a.apply(tr.model)
		tr.note("at once: %v: %v", a, want)
		tasks = append(tasks, func() (err error) {
			_, replies[i], err = tr.send(req, want)
			return err
		})
	}
	tr.must(together(tasks))

	for i, a := range actions {
		tr.learnID(a, replies[i])
	}
	tr.history = append(tr.history, possible[1:]...)
	for _, s := range served {
		if err := leak(s.user, s.reply, possible); err != nil {
			tr.t.Fatalf("%q: %s: %v", s.user, s.path, err)
		}
	}
}

func together(tasks []func() error) error {
	var running sync.WaitGroup
	errs := make([]error, len(tasks))
	for i, task := range tasks {
		running.Go(func() { errs[i] = task() })
	}
	running.Wait()
	return errors.Join(errs...)
}

// leak looks through JSON for a tweet, or a user in a list, that a user sees in none of some states.
func leak(user string, value any, possible []*model) (err error) {
	switch value := value.(type) {
	case []any:
		for _, entry := range value {
			err = cmp.Or(err, leak(user, entry, possible))
		}
	case object:
		id, isTweet := value["id"], value["user_id"] != nil
		if isTweet && !slices.ContainsFunc(possible, func(m *model) bool { return m.sees(viewer{user: user}, m.labelOf(id)) }) {
			return fmt.Errorf("the tweet %v was served, and never visible", id)
		}
		for _, field := range []string{"users", "actors"} {
			list, _ := value[field].([]any)
			for _, entry := range list {
				other, _ := entry.(string)
				if !slices.ContainsFunc(possible, func(m *model) bool { return !m.has(other, blocks, user) || m.has(user, blocks, other) }) {
					return fmt.Errorf("%s was listed, and always blocked the reader", other)
				}
			}
		}
		for _, field := range value {
			err = cmp.Or(err, leak(user, field, possible))
		}
	}
	return err
}

func (m *model) labelOf(id any) label {
	for l := range m.ids {
		if m.id(l) == id {
			return l
		}
	}
	return 0
}

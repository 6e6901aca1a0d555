package write

import (
	"context"
	"errors"
	"time"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	// promptSteps is how many steps of a job are taken by the request that starts the job, and by each later
	// turn.
	promptSteps = 20
	// jobInterval is how often an instance looks for jobs that another has left.
	jobInterval = 30 * time.Second
	jobsAtOnce  = 100
)

// beginJob takes the first steps of an account's job, if it has one, and leaves the rest to RunJobs.
func (w *Writer) beginJob(ctx context.Context, key string) error {
	done, err := w.runJob(ctx, key, promptSteps)
	if !done {
		w.wakeJobs()
	}
	return err
}

func (w *Writer) wakeJobs() {
	select {
	case w.jobsWaiting <- struct{}{}:
	default:
	}
}

// RunJobs finishes jobs until life ends. They are stored, so any instance finishes what another began.
func (w *Writer) RunJobs(life context.Context, failed func(error)) {
	for life.Err() == nil {
		select {
		case <-w.jobsWaiting:
		case <-time.After(jobInterval):
		case <-life.Done():
		}
		if err := w.FinishJobs(life); err != nil && life.Err() == nil {
			failed(err)
		}
	}
}

// FinishJobs returns once no job is left. The jobs take turns.
func (w *Writer) FinishJobs(ctx context.Context) error {
	for {
		keys, err := w.db.AccountsWithJobs(ctx, jobsAtOnce)
		if err != nil || len(keys) == 0 {
			return err
		}
		for _, key := range keys {
			if _, err := w.runJob(ctx, key, promptSteps); err != nil {
				return err
			}
		}
	}
}

// runJob takes up to the given number of steps of an account's job. For a group that is being deleted, the
// job empties the group. For any other account, it recounts the tweets that depend on the account.
func (w *Writer) runJob(ctx context.Context, key string, steps int) (done bool, err error) {
	for range steps {
		job, err := w.db.Job(ctx, key)
		if err != nil || job.Account == "" {
			return err == nil, err
		}
		accounts, err := w.db.Accounts(ctx, []string{key})
		switch {
		case err != nil:
		case store.IsGroup(key) && accounts[key].Suspended != 0:
			err = w.emptyGroup(ctx, job)
		default:
			err = w.recountSome(ctx, job)
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// emptyGroup takes one step of deleting a group. The steps delete the group's tweets first, then its
// memberships, and at last the group itself.
func (w *Writer) emptyGroup(ctx context.Context, job store.Job) error {
	key := job.Account
	own, err := w.db.TweetsBy(ctx, key, store.Without{}, span.Top, 0, DeleteStep)
	if err != nil {
		return err
	}
	// If another instance has finished the job, those may be the tweets of a new group with the same id.
	if now, err := w.db.Job(ctx, key); err != nil || now.Token != job.Token {
		return err
	}
	if len(own.IDs) > 0 {
		return w.deleteListed(ctx, own.IDs)
	}
	members, err := w.db.Sources(ctx, key, store.Joins, "", DeleteStep)
	if err != nil {
		return err
	}
	return w.transactAlone(ctx, func(t *txn) error {
		g, plan := commitGroup{}, lockPlan{key: {}}
		for _, member := range members {
			g.links = append(g.links, endingLink(store.Joins, member, key))
			plan.lock(member)
		}
		if err := t.lock(plan); err != nil {
			return err
		}
		a := t.accounts[key]
		if a.Suspended == 0 { // Another instance has finished, and the id may be in use again.
			return nil
		}
		if err := g.apply(t); err != nil || a.Followers+a.Tweets > 0 {
			return err
		}
		a.Account = store.Account{}
		t.log(changelog.Change{Kind: changelog.Erased, User: key})
		return errors.Join(t.DeleteDescription(t.ctx, key), t.AdvanceJob(t.ctx, job, 0))
	})
}

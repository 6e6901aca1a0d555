package store

import (
	"context"
	"math/rand/v2"

	"github.com/trendline/trendline/timeline/internal/span"
)

// Job is unfinished work on the tweets that depend on an account. The tweets with ids under Below are still
// to do. Token is random, and changes each time the job is started again.
type Job struct {
	Account      string
	Token, Below int64
}

// StartJobs starts the jobs of accounts, or starts them again from the top.
func (t *Tx) StartJobs(ctx context.Context, accounts []string) error {
	return t.exec(ctx, upsert("tl_jobs", "account", "token, below",
		columnsOf(accounts, func(key string) []any { return []any{key, rand.Int64(), int64(span.Top)} })...))
}

// Job returns an account's job, or the zero Job.
func (q Queries) Job(ctx context.Context, account string) (j Job, err error) {
	err = q.one(ctx, query(`SELECT account, token, below FROM tl_jobs WHERE account = $1`, account), &j.Account, &j.Token, &j.Below)
	return j, err
}

// AccountsWithJobs returns up to limit of the accounts that have a job.
func (q Queries) AccountsWithJobs(ctx context.Context, limit int) ([]string, error) {
	return column[string](ctx, q, query(`SELECT account FROM tl_jobs ORDER BY account LIMIT $1`, limit))
}

// AdvanceJob records that a job is done down to an id, and ends it at 0. It does
// nothing if the job has moved or started again since it was read.
func (t *Tx) AdvanceJob(ctx context.Context, j Job, below int64) error {
	const unchanged = ` WHERE account = $1 AND token = $2 AND below = $3`
	if below == 0 {
		return t.exec(ctx, query(`DELETE FROM tl_jobs`+unchanged, j.Account, j.Token, j.Below))
	}
	return t.exec(ctx, query(`UPDATE tl_jobs SET below = $4`+unchanged, j.Account, j.Token, j.Below, below))
}

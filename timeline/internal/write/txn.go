package write

import (
	"context"
	"errors"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/tracing"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// maxAttempts bounds the runs of a transaction that keeps meeting others.
const maxAttempts = 10

// errRaced makes a transaction run again, because what it read before it took its locks has changed.
var errRaced = fault.Unavailable.New("other writes kept changing the same tweets")

// txn is a write transaction. What it reads about a user whom it has locked stays
// true until it commits.
type txn struct {
	*store.Tx
	ctx    context.Context
	config *Config
	// again says that an earlier run met another transaction.
	again bool

	began    store.Start
	accounts map[string]*account
	entry    store.Append
	changes  []changelog.Change
	counts   []Count
}

// account is a locked row of tl_users. Code changes the embedded Account, and
// finish saves the difference.
type account struct {
	store.Account
	saved store.Account
	// These say which changes the transaction has logged for the user.
	related, rewritten bool
}

func (w *Writer) transact(ctx context.Context, work func(*txn) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	ctx, step := tracing.Start(ctx, tracing.SQL, "transaction")
	defer func() { step.End(err) }()
	for attempt := range maxAttempts {
		err = w.db.Write(ctx, func(tx *store.Tx) error {
			t := &txn{Tx: tx, ctx: ctx, config: &w.config, again: attempt > 0, accounts: map[string]*account{}}
			if err := work(t); err != nil {
				return err
			}
			return t.finish()
		})
		if !errors.Is(err, errRaced) && !store.Raced(err) {
			break
		}
	}
	return err
}

// start reads the clock, and takes serial numbers for so many ids.
func (t *txn) start(ids int) (err error) {
	if t.began, err = t.Start(t.ctx, ids); err != nil {
		return err
	}
	if t.config.Now != nil {
		t.began.Now = t.config.Now()
	}
	now := t.began.Now
	if now.Before(snowflake.Epoch) || !now.Before(snowflake.End) {
		return fault.Unavailable.New("the server's clock reads %s, which no tweet id can hold", now.Format(time.RFC3339))
	}
	t.entry.At, t.entry.After = now.UnixMilli(), t.began.Seq
	return nil
}

// checkActive refuses a locked user who is suspended. "" is the operator.
func (t *txn) checkActive(user string) error {
	if user != "" && t.accounts[user].Suspended != 0 {
		return check.Suspended(user)
	}
	return nil
}

// isOpenGroup reports whether a group exists, and is not being deleted.
func (a *account) isOpenGroup() bool { return a.Version != 0 && a.Suspended == 0 }

// timeFor returns given in Unix milliseconds, or the present if given is zero. The present never falls behind
// the log's clock, so that a later post gets a higher id even if the clock has stepped back. The exception is
// a log that is so far ahead that one of the two clocks must be wrong.
func (t *txn) timeFor(given time.Time) int64 {
	switch now := t.entry.At; {
	case !given.IsZero():
		return given.UnixMilli()
	case t.began.Clock-now > check.ClockAllowance.Milliseconds():
		return now
	default:
		return max(now, t.began.Clock)
	}
}

// log adds a change to the log, and returns its offset in the transaction's batch.
func (t *txn) log(c changelog.Change) int64 {
	t.changes = append(t.changes, c)
	return int64(len(t.changes))
}

// finish writes what the transaction has gathered.
func (t *txn) finish() error {
	corrections := map[string]store.Account{}
	var empty []string
	for user, a := range t.accounts {
		if a.Account == (store.Account{}) { // Locking made this row, or nothing is left of the user.
			empty = append(empty, user)
		} else if a.Account != a.saved {
			corrections[user] = a.Minus(a.saved)
		}
	}
	if err := t.AddToAccounts(t.ctx, corrections, func(string, store.Account) {}); err != nil {
		return err
	}
	if err := t.DeleteAccounts(t.ctx, empty); err != nil {
		return err
	}
	if t.config.Hook != nil && len(t.counts) > 0 {
		tx, err := t.SQL(t.ctx)
		if err != nil {
			return err
		}
		if err := t.config.Hook(t.ctx, tx, t.counts); err != nil {
			return errNotCounted(err)
		}
	}
	if len(t.changes) > 0 {
		t.entry.Changes, t.entry.Body = len(t.changes), changelog.Encode(t.changes)
		t.Log(t.entry)
	}
	return nil
}

// audience returns how many timelines the user's tweets are pushed to: the
// followers' and the user's own, or none if the user is pulled.
//
// An author who has once been pulled stays pulled. Readers would have to look
// for the unpushed tweets anyway, so pushing later ones would save nothing.
func (a *account) audience() int64 {
	if a.Pulled != 0 {
		return 0
	}
	return a.Followers + 1
}

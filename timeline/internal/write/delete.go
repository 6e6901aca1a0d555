package write

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	// DeleteStep bounds the retweets, or an erased user's rows, that one transaction
	// deletes, so that other writes get their turn.
	DeleteStep = 500
	// smallDeletion is the most users whom a deletion may lock in a shared transaction.
	smallDeletion = 16
)

// deletion is a request to delete tweets, along with the retweets of them.
type deletion struct {
	ids []int64
	// users are the accounts to lock, as far as they could be known before the transaction.
	users []string
	// imported says that a row of an import asks for it.
	imported bool
	// done says that the transaction deleted all of ids. If they have too many
	// retweets, it deletes only some of those.
	done bool
}

// Delete deletes a tweet and its retweets softly. If owner is not empty, the tweet
// must be that user's.
func (w *Writer) Delete(ctx context.Context, owner, ref string) error {
	return w.delete(ctx, owner, ref, false)
}

func (w *Writer) delete(ctx context.Context, owner, ref string, imported bool) error {
	target, err := check.Reference("id", ref)
	if err != nil {
		return err
	}
	ids, err := w.db.Resolve(ctx, []store.Reference{target})
	for done := false; err == nil && !done; {
		var found []*store.Tweet
		switch found, err = w.db.Tweets(ctx, ids); {
		case err != nil:
		case len(found) == 0 || !found[0].Live():
			err = check.NoTweet(ref)
		case owner != "" && found[0].User != owner:
			err = errNotOwn(ref)
		default:
			done, err = w.deleteSome(ctx, found, imported)
		}
	}
	return err
}

func errNotOwn(ref string) error { return fault.Forbidden.New("tweet %q is another user's", ref) }

// deleteSome runs one deletion of tweets, and reports whether it is done.
func (w *Writer) deleteSome(ctx context.Context, tweets []*store.Tweet, imported bool) (done bool, err error) {
	d := &deletion{imported: imported}
	for _, t := range tweets {
		d.ids, d.users = append(d.ids, t.ID), append(d.users, t.User, t.Source())
	}
	retweets, err := w.db.RetweetsOf(ctx, retweeted(tweets), DeleteStep)
	if err != nil {
		return false, err
	}
	for _, r := range retweets {
		d.users = append(d.users, r.User)
	}
	targets, err := w.db.Authors(ctx, targetsOf(tweets))
	if err != nil {
		return false, err
	}
	for _, t := range targets {
		d.users = append(d.users, t.User)
	}
	if len(d.users) <= smallDeletion {
		err = w.submit(w.tweets, &request{ctx: ctx, deletion: d})
	} else {
		err = w.transactAlone(ctx, commitGroup{deletions: []*deletion{d}}.apply)
	}
	return err == nil && d.done, err
}

// targetsOf returns the ids that tweets retweet, reply to or quote.
func targetsOf(tweets []*store.Tweet) (ids []int64) {
	for _, t := range tweets {
		ids = append(ids, t.Original, t.ReplyTo, t.QuoteOf)
	}
	return slices.DeleteFunc(ids, func(id int64) bool { return id == 0 })
}

// retweeted returns the ids of those of tweets that have retweets.
func retweeted(tweets []*store.Tweet) (ids []int64) {
	for _, t := range tweets {
		if t.Retweets > 0 {
			ids = append(ids, t.ID)
		}
	}
	return ids
}

func (t *txn) deleteTweets(deletions []*deletion) error {
	var ids []int64
	cause := map[int64]string{}
	for _, d := range deletions {
		if ids = append(ids, d.ids...); d.imported {
			cause[d.ids[0]] = changelog.ByImport // An import deletes one tweet at a time.
		}
	}
	targets, err := t.Tweets(t.ctx, ids)
	if err != nil {
		return err
	}
	listed, err := t.RetweetsOf(t.ctx, retweeted(targets), DeleteStep)
	if err != nil {
		return err
	}
	retweets, err := t.Tweets(t.ctx, store.RetweetIDs(listed))
	if err != nil {
		return err
	}
	going := map[int64]*store.Tweet{}
	for _, r := range retweets {
		going[r.ID] = r
	}
	for _, target := range targets {
		if target.Live() && (target.Retweets == 0 || len(listed) < DeleteStep) {
			going[target.ID] = target
		}
	}
	claimed := map[int64]bool{} // Of two requests to delete one tweet, only the first succeeds.
	for _, d := range deletions {
		d.done = true
		for _, id := range d.ids {
			d.done, claimed[id] = d.done && going[id] != nil && !claimed[id], true
		}
	}
	return t.softDelete(slices.Collect(maps.Values(going)), cause)
}

// softDelete marks live tweets as deleted, and takes back what they added to counts, trends and
// notifications. cause holds, by tweet id, what to log as Change.Other for that tweet and its retweets.
func (t *txn) softDelete(tweets []*store.Tweet, cause map[int64]string) error {
	latecomers := lockPlan{} // those who have retweeted since the deletion was planned
	for _, tweet := range tweets {
		latecomers.lock(tweet.User)
	}
	maps.DeleteFunc(latecomers, func(user string, _ store.Account) bool { return t.accounts[user] != nil })
	if len(latecomers) > 0 {
		err := t.lock(latecomers)
		if err == nil { // A recount may have changed their rows while they were not locked.
			tweets, err = t.Tweets(t.ctx, store.TweetIDs(tweets))
		}
		if err != nil {
			return err
		}
	}
	targets, err := t.Authors(t.ctx, targetsOf(tweets))
	if err != nil {
		return err
	}
	for _, tweet := range tweets {
		if t.addTweets(tweet, -1); targets[tweet.Original] != nil {
			tweet.OriginalUser = targets[tweet.Original].User
		}
		t.log(changelog.Change{Kind: changelog.Removed, User: tweet.Source(), Tweet: tweet.ID, Other: cmp.Or(cause[tweet.ID], cause[tweet.Original]),
			Audience: t.accounts[tweet.Source()].audience(), Ties: changelog.TiesOf(tweet)})
		if !tweet.Uncounted { // Those who follow its hashtags must not learn of a private tweet once its gates have gone.
			t.logTagged(tweet, hashtag.Extract(tweet.Text))
		}
		for _, s := range subjectsOf(tweet, targets) {
			t.logAct(tweet.User, s, false)
		}
	}
	return cmp.Or(t.retract(tweets), t.MarkDeleted(t.ctx, tweets, t.entry.At), t.updateResponseCounts(map[int64]store.Responses{}, tweets, -1))
}

package timeline

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/internal/changelog"
	"github.com/trendline/trendline/internal/fault"
	"github.com/trendline/trendline/internal/hashtag"
)

// Delete hides a tweet and its retweets everywhere, and takes back their counts.
// The row stays in SQL; Erase removes it. If owner is not empty, the tweet must
// be that user's.
func (s *Service) Delete(ctx context.Context, ref, owner string) error {
	target, err := parseReference("id", ref)
	if err != nil {
		return err
	}
	var refusal error
	err = s.writer.do(ctx, func(t *txn) error {
		found, err := t.records(t.ctx, target.lookup())
		switch {
		case err != nil:
			return err
		case len(found) == 0 || !found[0].live():
			refusal = noTweet(ref)
		case owner != "" && found[0].user != owner:
			refusal = fault.Forbidden.New("tweet %q is another user's", ref)
		default:
			return t.remove(found)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return refusal
}

// remove deletes live tweets softly, along with the retweets of them.
func (t *txn) remove(tweets []*record) error {
	var shared []int64
	for _, r := range tweets {
		if r.retweets > 0 {
			shared = append(shared, r.id)
		}
	}
	retweets, err := t.records(t.ctx, tweetsWhere(`t.retweet_of = v.id AND t.retweet_of <> 0 AND t.deleted_at = 0`).over("id", shared))
	if err != nil {
		return err
	}
	going := map[int64]*record{}
	var users []string
	for _, r := range append(retweets, tweets...) {
		going[r.id], users = r, append(users, r.user)
	}
	authors, err := t.accounts(users)
	if err != nil {
		return err
	}

	var ids []int64
	var index postings
	undone := map[int64]int64{}
	for id, r := range going {
		ids = append(ids, id)
		index.add(id, termsOf(r.text))
		t.counts = r.appendCounts(t.counts, hashtag.Extract(r.text), -1)
		t.delta(r.user).tweets--
		t.log(changelog.Change{Kind: changelog.Removed, User: r.user, Tweet: id, Audience: authors[r.user].audience()})
		if r.original != 0 {
			undone[r.original]--
		}
	}
	return cmp.Or(
		t.exec(t.ctx, query(`UPDATE tl_tweets SET deleted_at = $1`, t.now.UnixMilli()).matching("tl_tweets", "id").over("id", ids)),
		t.exec(t.ctx, index.under(`DELETE FROM tl_terms`).matching("tl_terms", "term, id")),
		t.recount(undone))
}

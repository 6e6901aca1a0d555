package timeline

import (
	"cmp"
	"context"
	"strconv"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
)

// Delete hides a tweet and its retweets everywhere, and takes back their counts.
// The row stays in SQL; Erase removes it. If owner is not empty, the tweet must
// be that user's.
func (s *Service) Delete(ctx context.Context, owner, ref string) error {
	target, err := parseReference("id", ref)
	if err != nil {
		return err
	}
	var refusal error
	for done := false; !done; {
		err := s.writer.do(ctx, func(t *txn) error {
			found, err := t.records(t.ctx, target.lookup())
			switch {
			case err != nil:
			case len(found) == 0 || !found[0].live():
				done, refusal = true, noTweet(ref)
			case owner != "" && found[0].user != owner:
				done, refusal = true, fault.Forbidden.New("tweet %q is another user's", ref)
			default:
				done, err = t.remove(found)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return refusal
}

// remove deletes live tweets softly, along with the retweets of them. If those are
// too many for one transaction, it deletes only some retweets, and done is false.
func (t *txn) remove(tweets []*record) (done bool, err error) {
	var shared []int64
	for _, r := range tweets {
		if r.retweets > 0 {
			shared = append(shared, r.id)
		}
	}
	retweets, err := t.records(t.ctx, tweetsWhere(`t.retweet_of = v.id AND t.retweet_of <> 0 AND t.deleted_at = 0`).
		then("LIMIT "+strconv.Itoa(eraseStep)).over("id", shared))
	if err != nil {
		return false, err
	}
	if len(retweets) == eraseStep {
		return false, t.hide(retweets)
	}
	return true, t.hide(append(retweets, tweets...))
}

// hide marks live tweets as deleted, and takes back what they added.
func (t *txn) hide(tweets []*record) error {
	going := map[int64]*record{}
	var users []string
	for _, r := range tweets {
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

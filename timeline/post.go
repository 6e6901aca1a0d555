package timeline

import (
	"math/rand/v2"
	"time"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/snowflake"
)

// post is a tweet on its way in: published, retweeted or imported.
type post struct {
	record
	at           time.Time // zero for now
	shares       reference // what a retweet points to
	sharesText   string
	lookedUp     int64 // the original for which an earlier retweet has been looked for
	imported     bool
	keepsID      bool
	key, request string // hashes, for idempotency

	// Worked out by the caller, outside the write lock.
	tags  []hashtag.Tag
	terms []int64

	// The outcome.
	refusal          error
	result, resultOf *record
	created          bool // by this request, or by its first try
	stored           bool // by this transaction
}

func newPost(r record, at time.Time) *post {
	return &post{record: r, at: at, tags: hashtag.Extract(r.text), terms: termsOf(r.text)}
}

// addPosts gives each post its outcome, in order, and stores the new ones. The
// number of statements does not depend on the number of posts.
func (t *txn) addPosts(posts []*post) error {
	if len(posts) == 0 {
		return nil
	}
	for _, p := range posts {
		if !p.keepsID {
			t.head.Serial++
			p.id = snowflake.New(t.timeFor(p), t.head.Serial)
		}
	}
	receipts, err := t.loadReceipts(posts)
	if err != nil {
		return err
	}
	known, err := t.loadKnown(posts, receipts)
	if err != nil {
		return err
	}
	var fresh []*post
	var newKeys []string
	for _, p := range posts {
		if first, retry := receipts[p.key]; retry {
			p.repeat(first, known)
			continue
		}
		if err := t.settle(p, known); err != nil {
			return err
		}
		if p.stored {
			fresh = append(fresh, p)
		}
		if p.key != "" && p.refusal == nil {
			r := receipt{request: p.request, tweet: p.result.id}
			if p.created {
				r.status = 1
			}
			receipts[p.key], newKeys = r, append(newKeys, p.key)
		}
	}
	if err := t.saveReceipts(newKeys, receipts); err != nil {
		return err
	}
	return t.insertPosts(fresh)
}

// timeFor returns a post's time in Unix milliseconds. It follows the latest
// clock of all instances, so that ids rise in commit order, unless that clock is
// so far ahead that one of the two must be wrong.
func (t *txn) timeFor(p *post) int64 {
	switch now := t.now.UnixMilli(); {
	case !p.at.IsZero():
		return p.at.UnixMilli()
	case t.head.Clock-now > clockAllowance.Milliseconds():
		return now
	}
	return t.head.Clock
}

func (p *post) repeat(first receipt, known *knownTweets) {
	if first.request != p.request {
		p.refusal = fault.Conflict.New("this Idempotency-Key was used with another request")
		return
	}
	p.answer(known.byID[first.tweet], known)
	p.created = first.status == 1
}

// answer makes r the post's result.
func (p *post) answer(r *record, known *knownTweets) {
	if p.result = r; r != nil && r.original != 0 {
		p.resultOf = known.byID[r.original]
	}
	if r == nil || (r.original != 0 && p.resultOf == nil && !p.imported) {
		p.refusal = fault.NotFound.New("the tweet that this request made has been erased")
	}
}

// settle decides whether a post is refused, a duplicate or new.
func (t *txn) settle(p *post, known *knownTweets) error {
	holder := known.byExternal[p.external]
	switch same := known.byID[p.id]; {
	case p.keepsID && same != nil && (same.user != p.user || same.text != p.text):
		p.refusal = fault.Conflict.New("id %d belongs to another tweet", p.id)
	case p.keepsID && same != nil:
		p.answer(same, known)
	case holder.live() || (holder != nil && p.imported): // An import never brings back what was deleted.
		p.answer(holder, known)
	case known.byRowKey[p.rowKey] != nil:
		p.answer(known.byRowKey[p.rowKey], known)
	case p.sharesText != "":
		if err := t.settleRetweet(p, known); err != nil {
			return err
		}
	}
	if p.refusal != nil || p.result != nil {
		return nil //nolint:nilerr // A refusal answers this post alone; an error would undo its group.
	}
	if holder != nil {
		if err := t.exec(t.ctx, query(`UPDATE tl_tweets SET external_id = '' WHERE id = $1`, holder.id)); err != nil {
			return err
		}
	}
	// An id is taken only if the serial has wrapped, or an import brought it.
	for p.id == 0 || known.byID[p.id] != nil {
		p.id = snowflake.New(t.timeFor(p), rand.Int64())
		if err := known.load(t, byID([]int64{p.id})); err != nil {
			return err
		}
	}
	p.fresh = true
	known.add(&p.record)
	p.answer(&p.record, known)
	p.created, p.stored = true, true
	if p.resultOf != nil {
		p.resultOf.retweets++
	}
	return nil
}

func (t *txn) settleRetweet(p *post, known *knownTweets) error {
	original := known.originalOf(p.shares)
	if !original.live() {
		p.refusal = noTweet(p.sharesText)
		return nil
	}
	if !p.imported { // An imported retweet may be older than the block.
		pair := RelationRow{p.user, original.user}
		blocked, err := t.blocked([]RelationRow{pair})
		if err != nil {
			return err
		}
		if blocked[pair] {
			p.refusal = errBlocked
			return nil
		}
	}
	p.original = original.id
	if !original.fresh && p.lookedUp != original.id { // It was reached through another post of this group.
		if err := known.load(t, retweetsBy([]int64{original.id}, []string{p.user})); err != nil {
			return err
		}
	}
	if earlier := known.retweets[share{original.id, p.user}]; earlier != nil {
		p.answer(earlier, known)
	}
	return nil
}

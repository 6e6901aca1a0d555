package write

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Post is a tweet on its way in: published, retweeted or imported.
type Post struct {
	// Content is checked already. Its ID is 0, unless an import keeps one.
	Content store.Tweet
	// At is zero for now.
	At time.Time
	// Shares is what a retweet points to, and SharesText is that as the caller wrote it.
	Shares     store.Reference
	SharesText string

	imported     bool
	key, request string // hashes, for idempotency
	// These are worked out before the transaction, so as not to lengthen it.
	tags  []hashtag.Tag
	terms []int64

	Outcome
}

// Outcome is what became of a post.
type Outcome struct {
	refusal error
	// Result is the post's tweet, or the one that it repeats. Original is what that retweets.
	Result, Original *store.Tweet
	// Created says that this request made the tweet, now or at its first try, and
	// Stored that it did so now.
	Created, Stored bool

	tweet    store.Tweet // the row that the post would add
	sharedID int64       // the id that Shares names
	lookedUp int64       // the original for which an earlier retweet has been looked for
}

// Publish stores a post, and returns once it is durable. key may be "".
func (w *Writer) Publish(ctx context.Context, p *Post, key string) error {
	if err := p.setKey(key); err != nil {
		return err
	}
	p.tags = hashtag.Extract(p.Content.Text)
	if err := w.submit(&request{ctx: ctx, post: p}); err != nil {
		return err
	}
	return p.refusal
}

func (p *Post) keepsID() bool { return p.Content.ID != 0 }

// expectPosts gives the posts their ids, and names the users that they concern:
// their authors, and those of the tweets that they retweet.
func (t *txn) expectPosts(posts []*Post, expected expectations) error {
	refs := make([]store.Reference, len(posts))
	for i, p := range posts {
		if p.Outcome = (Outcome{tweet: p.Content}); !p.keepsID() {
			p.tweet.ID = snowflake.New(t.timeFor(p), t.began.Serials[i])
		}
		refs[i] = p.Shares
		expected.add(p.Content.User, func(a *store.Account) { a.Tweets++ })
	}
	ids, err := t.Resolve(t.ctx, refs)
	if err != nil {
		return err
	}
	shared := newKnownTweets()
	if err := shared.loadWithOriginals(t, ids); err != nil {
		return err
	}
	for i, p := range posts {
		if p.sharedID = ids[i]; shared.byID[ids[i]] != nil {
			if original := shared.originalOf(store.Reference{ID: ids[i]}); original != nil {
				expected.lock(original.User)
			}
		}
	}
	return nil
}

// addPosts gives each post its outcome, in order, and stores the new ones.
func (t *txn) addPosts(posts []*Post) error {
	receipts, err := t.loadReceipts(posts)
	if err != nil {
		return err
	}
	known, err := t.loadKnown(posts, receipts)
	if err != nil {
		return err
	}
	var fresh []*Post
	var issued []store.Receipt
	for _, p := range posts {
		if first, retry := receipts[p.key]; retry {
			p.repeat(first, known)
			continue
		}
		if err := t.settle(p, known); err != nil {
			return err
		}
		if p.Stored {
			fresh = append(fresh, p)
		}
		if p.key != "" && p.refusal == nil {
			receipts[p.key] = store.Receipt{Key: p.key, Request: p.request, Tweet: p.Result.ID, Created: p.Created, At: t.entry.At}
			issued = append(issued, receipts[p.key])
		}
	}
	if err := t.InsertReceipts(t.ctx, issued); err != nil {
		return err
	}
	if err := t.ReleaseExternalIDs(t.ctx, known.displaced); err != nil {
		return err
	}
	return t.insertPosts(fresh)
}

// timeFor returns a post's time in Unix milliseconds. It follows the log's clock,
// so that a later post gets a higher id even if the clock has stepped back, unless
// the log is so far ahead that one of the two must be wrong.
func (t *txn) timeFor(p *Post) int64 {
	switch now := t.entry.At; {
	case !p.At.IsZero():
		return p.At.UnixMilli()
	case t.began.Clock-now > check.ClockAllowance.Milliseconds():
		return now
	default:
		return max(now, t.began.Clock)
	}
}

// answer makes a tweet the post's result.
func (p *Post) answer(result *store.Tweet, known *knownTweets) {
	if p.Result = result; result != nil && result.Original != 0 {
		p.Original = known.byID[result.Original]
	}
	if result == nil || (result.Original != 0 && p.Original == nil && !p.imported) {
		p.refusal = fault.NotFound.New("the tweet that this request made has been erased")
	}
}

// settle decides whether a post is refused, a duplicate or new.
func (t *txn) settle(p *Post, known *knownTweets) error {
	tweet := &p.tweet
	holder := known.byExternal[tweet.External]
	switch same := known.byID[tweet.ID]; {
	case p.keepsID() && same != nil && (same.User != tweet.User || same.Text != tweet.Text):
		p.refusal = fault.Conflict.New("id %d belongs to another tweet", tweet.ID)
	case p.keepsID() && same != nil:
		p.answer(same, known)
	case holder.Live() || (holder != nil && p.imported): // An import never brings back what was deleted.
		p.answer(holder, known)
	case known.byRowKey[tweet.RowKey] != nil:
		p.answer(known.byRowKey[tweet.RowKey], known)
	case p.SharesText != "":
		if err := t.settleRetweet(p, known); err != nil {
			return err
		}
	case !p.imported && !p.At.IsZero(): // The instance has checked it too, but its clock may be wrong.
		p.refusal = check.Time("created_at", p.At, t.began.Now)
	}
	if p.refusal != nil || p.Result != nil {
		return nil //nolint:nilerr // A refusal answers this post alone; an error would undo its group.
	}
	if holder != nil {
		known.displaced = append(known.displaced, holder)
	}
	// An id is taken only if the serial has wrapped, or an import brought it.
	for tweet.ID == 0 || known.byID[tweet.ID] != nil {
		tweet.ID = snowflake.New(t.timeFor(p), rand.Int64())
		if err := known.load(t, []int64{tweet.ID}); err != nil {
			return err
		}
	}
	known.add(tweet)
	known.fresh[tweet.ID] = true
	p.answer(tweet, known)
	p.Created, p.Stored = true, true
	if p.Original != nil {
		p.Original.Retweets++
	}
	return nil
}

func (t *txn) settleRetweet(p *Post, known *knownTweets) error {
	original := known.originalOf(p.Shares)
	if !original.Live() {
		p.refusal = check.NoTweet(p.SharesText)
		return nil
	}
	if t.accounts[original.User] == nil {
		return errRaced
	}
	if p.lookedUp != original.ID { // It is, or was reached through, another post of this group.
		if err := known.loadRetweets(t, []*Post{p}); err != nil {
			return err
		}
	}
	if !p.imported && known.blocked[store.Pair{User: p.tweet.User, Target: original.User}] { // An imported retweet may be older than the block.
		p.refusal = errBlocked
		return nil
	}
	p.tweet.Original, p.tweet.OriginalUser = original.ID, original.User
	if earlier := known.retweets[share{original.ID, p.tweet.User}]; earlier != nil {
		p.answer(earlier, known)
	}
	return nil
}

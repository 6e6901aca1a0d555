package write

import (
	"cmp"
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
	// Retweeted is what a retweet points to, Parent what a reply does, and Quoted what a quote does.
	Retweeted, Parent, Quoted Target
	// FindsMentions says that the mentioned users are to be found in the text, and not taken from Content.
	FindsMentions bool
	// Objection is a refusal that the caller has found. It applies unless the post repeats one that is
	// stored.
	Objection error
	// ViaRetweet says that the author may use the retweet that Retweeted names.
	ViaRetweet bool
	// MayStandAlone lets an imported reply or quote be stored without a parent that is absent.
	MayStandAlone bool
	// Deletes, if set, makes an imported row the deletion of that tweet, and nothing else.
	Deletes Target

	imported     bool
	key, request string // hashes, for idempotency
	// These are worked out before the transaction, so as not to lengthen it.
	tags    []hashtag.Tag
	terms   []int64
	handles []string

	outcome
}

// outcome is what became of a post.
type outcome struct {
	refusal error
	// Result is the post's tweet, or the one that it repeats. Original is what that retweets.
	Result, Original *store.Tweet
	// Created says that this request made the tweet, either now or in an earlier try with the same key.
	// Stored says that it made the tweet now.
	Created, Stored bool
	// ProfileVersion is the version of the author's profile that the transaction saw.
	ProfileVersion int64

	tweet     store.Tweet // the row that the post would add
	targetIDs []int64     // the ids that Retweeted, Parent and Quoted resolve to
	detached  bool        // whether it stands alone because a parent is absent
	lookedUp  int64       // the original for which an earlier retweet has been looked for
}

// Publish stores a post, and returns once it is durable. key may be "".
func (w *Writer) Publish(ctx context.Context, p *Post, key string) error {
	if err := w.checkNewUsers(ctx, p.users()); err != nil {
		return err
	}
	if err := p.setKey(key); err != nil {
		return err
	}
	p.parse()
	if err := w.submit(w.tweets, &request{ctx: ctx, post: p}); err != nil {
		return err
	}
	return p.refusal
}

func (p *Post) keepsID() bool { return p.Content.ID != 0 }

func (p *Post) parse() {
	if p.tags = hashtag.Extract(p.Content.Text); p.FindsMentions {
		p.handles = handlesIn(p.Content.Text)
	}
}

// planPosts gives the posts their ids, and names the accounts that they concern: the
// keepers of their own gates, and of those of the tweets that they point to.
func (t *txn) planPosts(posts []*Post, plan lockPlan) error {
	const targets = 3
	refs := make([]store.Reference, 0, targets*len(posts))
	for i, p := range posts {
		if p.outcome = (outcome{tweet: p.Content}); !p.keepsID() {
			p.tweet.ID = snowflake.New(t.timeFor(p.At), t.began.Serials[i])
		}
		refs = append(refs, p.Retweeted.Reference, p.Parent.Reference, p.Quoted.Reference)
		plan.add(p.Content.User, func(a *store.Account) { a.Tweets++ })
		plan.lockKeepers(&p.Content)
	}
	ids, err := t.Resolve(t.ctx, refs)
	if err != nil {
		return err
	}
	for i, p := range posts {
		p.targetIDs = ids[targets*i:][:targets]
	}
	found := newKnownTweets()
	err = found.loadWithOriginals(t, ids)
	for _, tweet := range found.byID {
		if tweet.Original == 0 {
			plan.lockKeepers(tweet)
		}
	}
	return err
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
		p.ProfileVersion = t.accounts[p.tweet.User].Version
		if first, retry := receipts[p.key]; retry {
			p.repeat(first, known)
			continue
		}
		if err := t.decide(p, known); err != nil {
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
	return t.insertPosts(fresh, known)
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

// decide works out whether a post is refused, is a duplicate or is new, and records that in the post.
func (t *txn) decide(p *Post, known *knownTweets) error {
	tweet := &p.tweet
	holder := known.byExternal[tweet.External]
	switch same := known.byID[tweet.ID]; {
	case p.keepsID() && same != nil && (same.User != tweet.User || (same.Text != tweet.Text && same.EditedAt == tweet.EditedAt)):
		p.refusal = fault.Conflict.New("id %d belongs to another tweet", tweet.ID)
	case p.keepsID() && same != nil:
		p.answer(same, known)
	case p.imported && holder.Live() && tweet.FollowersOnly && !holder.FollowersOnly && holder.Original == 0:
		p.refusal = fault.Conflict.New("the row is for followers, but ext:%s is stored as public, and an import changes no tweet; delete it to hide it", tweet.External)
	case holder.Live() || (holder != nil && p.imported): // An import never brings back what was deleted.
		p.answer(holder, known)
	case known.byRowKey[tweet.RowKey] != nil:
		p.answer(known.byRowKey[tweet.RowKey], known)
	case p.imported:
	case !p.At.IsZero(): // The instance has checked it too, but its clock may be wrong.
		p.refusal = cmp.Or(t.checkActive(tweet.User), p.Objection, check.Time("created_at", p.At, t.began.Now))
	default:
		p.refusal = cmp.Or(t.checkActive(tweet.User), p.Objection)
	}
	if p.refusal == nil && p.Result == nil {
		if err := t.place(p, known); err != nil {
			return err
		}
	}
	if p.refusal != nil || p.Result != nil {
		return nil //nolint:nilerr // A refusal answers this post alone; an error would undo its group.
	}
	if holder != nil {
		known.displaced = append(known.displaced, holder)
	}
	// An id is taken only if the serial has wrapped, or an import brought it.
	for tweet.ID == 0 || known.byID[tweet.ID] != nil {
		tweet.ID = snowflake.New(t.timeFor(p.At), rand.Int64())
		if err := known.load(t, []int64{tweet.ID}); err != nil {
			return err
		}
	}
	if len(p.handles) > 0 {
		tweet.SetMentioned(mentionsAmong(p.handles, known.users))
	}
	tweet.Uncounted = !t.isPublic(gatesOf(tweet, known.byID[tweet.Original]))
	known.add(tweet)
	known.fresh[tweet.ID] = true
	p.answer(tweet, known)
	p.Created, p.Stored = true, true
	if p.Original != nil {
		p.Original.Retweets++
	}
	return nil
}

package write

import (
	"cmp"
	"slices"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
)

// MaxAncestors is how many different authors the tweets above a reply can have.
const MaxAncestors = 100

// Target is another tweet that a post points to.
type Target struct {
	store.Reference
	// Text is the reference as the caller wrote it, or "" if there is none.
	Text string
}

// place resolves what a post retweets, replies to or quotes, and which group it is in. It refuses the post if
// one of those is missing or not allowed.
func (t *txn) place(p *Post, known *knownTweets) error {
	if p.Retweeted.Text != "" {
		return t.placeRetweet(p, known)
	}
	p.refusal = cmp.Or(p.placeReply(known), p.placeQuote(known))
	if p.refusal != nil {
		return nil //nolint:nilerr // A refusal answers this post alone; an error would undo its group.
	}
	if !t.locked(gatesOf(&p.tweet, nil)) || (known.byID[p.tweet.QuoteOf] != nil && t.accounts[known.byID[p.tweet.QuoteOf].User] == nil) {
		return errRaced
	}
	switch membership := (store.Pair{User: p.tweet.User, Target: p.tweet.Source()}); {
	case p.tweet.Group == "":
	case !t.accounts[membership.Target].isOpenGroup():
		p.refusal = check.NoGroup(p.tweet.Group)
	case !p.imported && !known.graph.has(store.Joins, membership):
		p.refusal = fault.Forbidden.New("group: only members post in %q", p.tweet.Group)
	}
	return nil
}

func (p *Post) placeReply(known *knownTweets) error {
	tweet, parent := &p.tweet, known.originalOf(p.Parent.Reference)
	switch {
	case p.Parent.Text == "":
		return nil
	case parent == nil && p.MayStandAlone:
		p.detached = true
	case parent == nil && p.Parent.ID > 0 && tweet.Ancestry != "": // An export leaves out a deleted parent, and says what stood above the reply.
		tweet.ReplyTo = p.Parent.ID
	case parent == nil || parent.Original != 0 || (!parent.Live() && !p.imported):
		return fault.At(check.NoTweet(p.Parent.Text), "reply_to")
	case tweet.Group != "" && tweet.Group != parent.Group:
		return fault.Invalid.New("group: a reply is in the group of its parent")
	default:
		tweet.ReplyTo, tweet.Group = parent.ID, parent.Group
		tweet.SetAncestors(append([]store.Gate{{Keeper: parent.User, FollowersOnly: parent.FollowersOnly}}, parent.Ancestors()...))
	}
	if len(tweet.Ancestors()) > MaxAncestors {
		return fault.Invalid.New("reply_to: the tweets above a reply can have at most %d different authors", MaxAncestors)
	}
	return nil
}

func (p *Post) placeQuote(known *knownTweets) error {
	switch quoted := known.originalOf(p.Quoted.Reference); {
	case p.Quoted.Text == "":
	case quoted == nil && p.MayStandAlone:
		p.detached = true
	case quoted == nil && p.keepsID() && p.Quoted.ID > 0: // An export leaves out a deleted tweet, and keeps the quotes of it.
		p.tweet.QuoteOf = p.Quoted.ID
	case quoted == nil || quoted.Original != 0 || (!quoted.Live() && !p.imported):
		return fault.At(check.NoTweet(p.Quoted.Text), "quote_of")
	default:
		p.tweet.QuoteOf = quoted.ID
	}
	return nil
}

// ErrNotPublic refuses a retweet or a quote.
var ErrNotPublic = fault.Forbidden.New("only public tweets can be retweeted or quoted")

// ErrViaRetweet says that the tweet to retweet is itself a retweet. The caller must check that the user sees
// that retweet, and then try again with ViaRetweet set.
var ErrViaRetweet = fault.Forbidden.New("the tweet is a retweet, which may be hidden")

func (t *txn) placeRetweet(p *Post, known *knownTweets) error {
	original := known.originalOf(p.Retweeted.Reference)
	if !original.Live() {
		p.refusal = check.NoTweet(p.Retweeted.Text)
		return nil
	}
	if !t.locked(original.Gates()) {
		return errRaced
	}
	if p.lookedUp != original.ID { // It is, or was reached through, another post of this group.
		if err := known.loadObstacles(t, []*Post{p}); err != nil {
			return err
		}
	}
	switch {
	case p.imported: // It may be older than a block, or than the original's protection.
	case known.named(p.Retweeted.Reference).Original != 0 && !p.ViaRetweet:
		p.refusal = ErrViaRetweet
	case !t.isPublic(original.Gates()):
		p.refusal = ErrNotPublic
	case slices.ContainsFunc(original.Gates(), func(g store.Gate) bool { return known.graph.blocked(store.Pair{User: p.tweet.User, Target: g.Keeper}) }):
		p.refusal = errBlocked
	}
	p.tweet.Original, p.tweet.OriginalUser = original.ID, original.User
	if earlier := known.retweets[retweetKey{original.ID, p.tweet.User}]; earlier != nil && p.refusal == nil {
		p.answer(earlier, known)
	}
	return nil
}

// isPublic reports whether all gates are open. Their keepers must be locked.
func (t *txn) isPublic(gates []store.Gate) bool {
	return isPublic(gates, func(key string) *store.Account { return &cmp.Or(t.accounts[key], &account{}).Account })
}

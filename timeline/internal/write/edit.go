package write

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
)

// maxEdits is how often a tweet can be edited.
const maxEdits = 100

// Edit is a request to change a tweet. Its parts are checked already, and what is nil stays as it is.
type Edit struct {
	ID int64
	// Actor is who asks, or "" for the operator.
	Actor                 string
	Text, Media, Metadata *string
	// Without Mentions, they are found again if the text changes.
	Mentions []string
}

// Edit changes a tweet. ref is the tweet as the caller named it.
func (w *Writer) Edit(ctx context.Context, ref string, e Edit) error {
	return w.withAuthorsLocked(ctx, []int64{e.ID}, func(t *txn, found []*store.Tweet) error {
		if len(found) == 0 || !found[0].Live() {
			return check.NoTweet(ref)
		}
		old := found[0]
		if e.Actor != "" && old.User != e.Actor {
			return errNotOwn(ref)
		}
		if err := t.checkActive(e.Actor); err != nil {
			return err
		}
		edited, err := t.applyEdit(e, *old)
		switch {
		case err != nil || *edited == *old:
			return err
		case old.Original != 0:
			return fault.Invalid.New("id: a retweet has nothing to edit")
		case edited.Media == "" && check.Blank(edited.Text):
			return check.ErrBlank
		case old.Edits >= maxEdits:
			return fault.Invalid.New("a tweet can be edited at most %d times", maxEdits)
		}
		edited.Edits, edited.EditedAt = old.Edits+1, t.entry.At
		return t.saveEdit(old, edited)
	})
}

func (t *txn) applyEdit(e Edit, tweet store.Tweet) (*store.Tweet, error) {
	if e.Mentions != nil {
		tweet.SetMentioned(e.Mentions)
	} else if e.Text != nil && *e.Text != tweet.Text {
		handles := handlesIn(*e.Text)
		known, err := t.knownUsers(handles)
		if err != nil {
			return nil, err
		}
		tweet.SetMentioned(mentionsAmong(handles, known))
	}
	tweet.Text, tweet.Media, tweet.Metadata = *cmp.Or(e.Text, &tweet.Text), *cmp.Or(e.Media, &tweet.Media), *cmp.Or(e.Metadata, &tweet.Metadata)
	return &tweet, nil
}

func (t *txn) saveEdit(old, edited *store.Tweet) error {
	known := newKnownTweets()
	tagsOf, err := t.countedTags([]*store.Tweet{old})
	if err := cmp.Or(err, known.load(t, []int64{old.QuoteOf}), t.SaveEdit(t.ctx, edited, old.Text)); err != nil {
		return err
	}
	t.log(changelog.Change{Kind: changelog.Altered, Tweet: old.ID})
	t.log(changelog.Change{Kind: changelog.Edited, User: old.Source(), Tweet: old.ID, Ties: changelog.TiesOf(old)})
	tags := hashtag.Extract(edited.Text)
	t.logTagged(edited, tags)
	before, after := subjectsOf(old, known.byID), subjectsOf(edited, known.byID)
	for _, s := range slices.Concat(before, after) {
		if now := slices.Contains(after, s); now != slices.Contains(before, s) {
			t.logAct(old.User, s, now)
		}
	}
	sameTags := slices.EqualFunc(tags, tagsOf(old), func(a, b hashtag.Tag) bool { return a.Spelling == b.Spelling })
	if old.Uncounted || (sameTags && edited.Metadata == old.Metadata) {
		return nil
	}
	return cmp.Or(t.retractTags([]*store.Tweet{old}, tagsOf), t.countInTrends([]countable{{edited, nil, tags}}))
}

package write

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// MaxReactions is how many different emoji one tweet can have.
const MaxReactions = 100

// Marking is a request to like or bookmark a tweet, or to take that back.
type Marking struct {
	// The writer sets the Tweet and the Stamp of Mark. A retweet stands for its original.
	store.Mark
	Target Target
	On     bool
	// At is zero for now.
	At time.Time

	// An imported marking notifies nobody, and leaves a mark that exists alone. An unchecked
	// one is made whoever its user is. The markings of one transaction are alike in both.
	imported, unchecked bool
	refusal             error
	stored              bool
	// retweet is what Target names, if that is one.
	retweet *store.Tweet
}

// Mark carries out a marking, and returns once that is durable.
func (w *Writer) Mark(ctx context.Context, m *Marking) error {
	if err := w.checkNewUsers(ctx, m.users()); err != nil {
		return err
	}
	if err := w.submit(w.marks, &request{ctx: ctx, marking: m}); err != nil {
		return err
	}
	return m.refusal
}

// tally is a tweet's locked counts, while they change.
type tally struct {
	store.MarkCounts
	reactions map[string]int64
	// changed says, by kind, which counts have.
	changed [store.Bookmark + 1]bool
}

func (c *tally) add(m store.Mark, n int64) {
	if c.changed[m.Kind] = true; m.Kind == store.Bookmark {
		c.Bookmarks += n
		return
	}
	if c.Likes += n; m.Emoji != "" {
		if c.reactions[m.Emoji] += n; c.reactions[m.Emoji] == 0 {
			delete(c.reactions, m.Emoji)
		}
	}
}

// hasRoom reports whether a like may have an emoji, in place of the one that it had. Either may be "".
func (c *tally) hasRoom(emoji, replaced string) bool {
	return emoji == "" || c.reactions[emoji] > 0 || c.reactions[replaced] == 1 || len(c.reactions) < MaxReactions
}

// changeMarks gives each marking its outcome, in order. It locks no account, and no tweet's
// row: only the tweets' rows in tl_mark_counts, once for the whole group.
func (t *txn) changeMarks(markings []*Marking) error {
	tallies, tweets, err := t.findMarked(markings)
	if err == nil {
		err = t.admit(markings, tweets)
	}
	if err != nil {
		return err
	}
	users, ids := make([]string, len(markings)), make([]int64, len(markings))
	for i, m := range markings {
		users[i], ids[i] = m.User, m.Tweet
	}
	found, err := t.MarksBy(t.ctx, users, ids)
	if err != nil {
		return err
	}
	stored := map[store.MarkKey]store.Mark{}
	for _, m := range found {
		stored[m.MarkKey] = m
	}
	now := maps.Clone(stored)
	for i, m := range markings {
		old, exists := now[m.MarkKey]
		counts, tweet := tallies[m.Tweet], tweets[m.Tweet]
		switch m.stored = false; {
		case m.refusal != nil:
			continue
		case m.On == exists && (!exists || m.imported || old.Emoji == m.Emoji):
			continue
		case m.On && !counts.hasRoom(m.Emoji, old.Emoji):
			m.refusal = fault.Invalid.New("emoji: a tweet can have at most %d different ones", MaxReactions)
			continue
		}
		if m.stored = true; exists {
			counts.add(old, -1)
			delete(now, m.MarkKey)
		}
		if m.On {
			m.Stamp = cmp.Or(old.Stamp, snowflake.New(t.timeFor(m.At), t.began.Serials[i]))
			counts.add(m.Mark, 1)
			now[m.MarkKey] = m.Mark
		}
		if m.Kind == store.Like && m.On != exists {
			var notified string
			if !m.imported && tweet != nil {
				notified = tweet.User
			}
			t.logLike(cmp.Or(old, m.Mark), notified, m.On)
		}
	}
	return cmp.Or(t.DeleteMarks(t.ctx, lacking(stored, now)), t.InsertMarks(t.ctx, lacking(now, stored)), t.saveTallies(tallies))
}

// lacking returns the marks of a that b does not have in the same form.
func lacking(a, b map[store.MarkKey]store.Mark) (marks []store.Mark) {
	for key, m := range a {
		if b[key] != m {
			marks = append(marks, m)
		}
	}
	return marks
}

func (t *txn) lockTallies(ids []int64, tallies map[int64]*tally) error {
	rows, err := t.LockMarkCounts(t.ctx, ids)
	for _, row := range rows {
		tallies[row.Tweet] = &tally{MarkCounts: row, reactions: row.ReactionCounts()}
	}
	return err
}

func (t *txn) saveTallies(tallies map[int64]*tally) error {
	var rows []store.MarkCounts
	for _, c := range tallies {
		if c.changed[store.Like] {
			c.SetReactionCounts(c.reactions)
			t.log(changelog.MarksChange(changelog.Liked, c.MarkCounts))
		}
		if c.changed[store.Bookmark] {
			t.log(changelog.MarksChange(changelog.Bookmarked, c.MarkCounts))
		}
		rows = append(rows, c.MarkCounts)
	}
	return t.SaveMarkCounts(t.ctx, rows)
}

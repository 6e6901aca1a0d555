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

// maxReactions is how many different emoji one tweet can have.
const maxReactions = 100

// Marking is a request to like or bookmark a tweet, or to take that back.
type Marking struct {
	// The writer sets the Tweet and the Stamp of Mark. A retweet stands for its original.
	store.Mark
	Target Target
	On     bool
	// At is zero for now.
	At time.Time

	// An imported marking notifies nobody, and leaves an existing mark as it is. An unchecked marking skips
	// the checks of suspension and visibility. All markings of one transaction agree in both flags.
	imported, unchecked bool
	refusal             error
	stored              bool
	// retweet is the tweet that Target names, if that is a retweet.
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

// lockedCounts is a tweet's counts of likes and bookmarks, which a transaction has locked and is changing.
type lockedCounts struct {
	store.MarkCounts
	reactions map[string]int64
	// changed says, for each kind of mark, whether its count has changed.
	changed [store.Bookmark + 1]bool
}

func (c *lockedCounts) add(m store.Mark, n int64) {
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
func (c *lockedCounts) hasRoom(emoji, replaced string) bool {
	return emoji == "" || c.reactions[emoji] > 0 || c.reactions[replaced] == 1 || len(c.reactions) < maxReactions
}

// changeMarks gives each marking its outcome, in order. It locks no account, and no tweet's
// row: only the tweets' rows in tl_mark_counts, once for the whole group.
func (t *txn) changeMarks(markings []*Marking) error {
	locked, tweets, err := t.findMarked(markings)
	if err == nil {
		err = t.checkMarkings(markings, tweets)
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
		counts, tweet := locked[m.Tweet], tweets[m.Tweet]
		switch m.stored = false; {
		case m.refusal != nil:
			continue
		case m.On == exists && (!exists || m.imported || old.Emoji == m.Emoji):
			continue
		case m.On && !counts.hasRoom(m.Emoji, old.Emoji):
			m.refusal = fault.Invalid.New("emoji: a tweet can have at most %d different ones", maxReactions)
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
	return cmp.Or(t.DeleteMarks(t.ctx, lacking(stored, now)), t.InsertMarks(t.ctx, lacking(now, stored)), t.saveCounts(locked))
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

func (t *txn) lockCounts(ids []int64, locked map[int64]*lockedCounts) error {
	rows, err := t.LockMarkCounts(t.ctx, ids)
	for _, row := range rows {
		locked[row.Tweet] = &lockedCounts{MarkCounts: row, reactions: row.ReactionCounts()}
	}
	return err
}

func (t *txn) saveCounts(locked map[int64]*lockedCounts) error {
	var rows []store.MarkCounts
	for _, c := range locked {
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

package rig

import (
	"fmt"
	"slices"
	"time"
)

type tweetReply struct {
	ID        int64     `json:"id,string"`
	UserID    string    `json:"user_id"`
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
	responses
}

type responses struct {
	Retweets int64 `json:"retweet_count"`
	Replies  int64 `json:"reply_count"`
	Likes    int64 `json:"like_count"`
}

type pageReply struct {
	Tweets     []tweetReply `json:"tweets"`
	NextCursor string       `json:"next_cursor"`
}

func (p pageReply) ids() (ids []int64) {
	for _, t := range p.Tweets {
		ids = append(ids, t.ID)
	}
	return ids
}

type topReply struct {
	Start, End               time.Time
	Exact, Stale, Rebuilding bool
	MaxUnlisted              int64 `json:"max_unlisted"`
	Items                    []struct {
		Key         string
		ApproxCount int64 `json:"approx_count"`
		MaxCount    int64 `json:"max_count"`
	}
}

// readHome keeps a timeline cached, and checks its first page while others write.
func (c *client) readHome() error {
	reader := pick(c.rand, c.own)
	var asked int
	c.model.with(func(l *ledger) { asked = l.step })
	var page pageReply
	ok, err := c.read("/v1/users/"+reader+"/home", &page)
	if ok {
		c.model.with(func(l *ledger) { err = l.checkHomePage(reader, asked, page) })
	}
	return err
}

// checkHomePage compares a home page with the model. asked is the model's step when the page was requested. The
// page may or may not show the writes that were acknowledged after that step, but must show all earlier ones.
func (l *ledger) checkHomePage(reader string, asked int, page pageReply) error {
	ids := page.ids()
	for i, id := range ids {
		if i > 0 && id >= ids[i-1] {
			return fmt.Errorf("%s's home is out of order: %d", reader, ids)
		}
		if t, known := l.tweets[id]; known && (l.goneBy(t, asked) || !l.inHome(reader, t)) {
			return fmt.Errorf("%s's home wrongly has %+v", reader, t)
		}
	}
	var floor int64
	if page.NextCursor != "" && len(ids) > 0 {
		floor = ids[len(ids)-1]
	}
	for id, t := range l.tweets {
		if id > floor && t.acked < asked && l.live(t) && l.inHome(reader, t) && !slices.Contains(ids, id) {
			return fmt.Errorf("%s's home, asked for at step %d, lacks %+v", reader, asked, t)
		}
	}
	return nil
}

// readTop checks that nothing is counted twice, even for a moment.
func (c *client) readTop() error {
	category := pick(c.rand, eventCategories)
	var top topReply
	_, err := c.read("/v1/topk?window=7d&k=2000&category="+category, &top)
	c.model.with(func(l *ledger) {
		for _, listed := range top.Items {
			if sent := l.sent[item{category, listed.Key}]; listed.ApproxCount > sent {
				err = fmt.Errorf("%s %s is counted %d times, but was sent %d times", category, listed.Key, listed.ApproxCount, sent)
			}
		}
	})
	return err
}

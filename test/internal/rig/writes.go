package rig

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// unstamped is the category whose events take the server's time.
const unstamped = "click"

// eventCategories hash to all three masters of a cluster.
var eventCategories = []string{"video", "song", "page", unstamped}

// maxRetweeted keeps the category retweet within one reply.
const maxRetweeted = 1000

// compose gives a tweet a new text, with up to two hashtags.
func (c *client) compose(t *tweet, key string) {
	t.text, t.tags = "tweet "+key, nil
	for _, n := range c.rand.Perm(12)[:c.rand.IntN(3)] {
		t.tags = append(t.tags, fmt.Sprintf("tag%d", n))
		t.text += fmt.Sprintf(" #Tag%d", n)
	}
}

// post publishes a tweet, with more members in the request's body.
func (c *client) post(t tweet, more string) error {
	key := c.newKey()
	c.compose(&t, key)
	r := Request{Method: http.MethodPost, Path: "/v1/tweets", Key: key, Body: fmt.Sprintf(`{"user_id": %q, "text": %q%s}`, t.user, t.text, more)}
	reply, _ := c.sendWithRetries(r)
	if c.refusedForDelete(t.parent, reply) {
		return nil
	}
	return c.created(t, r, reply)
}

func (c *client) retweet() error {
	t := tweet{user: pick(c.rand, c.own)}
	c.model.with(func(l *ledger) { t.original = l.retweetable(t.user) })
	if t.original == 0 {
		return nil
	}
	r := Request{Method: http.MethodPost, Path: "/v1/tweets/" + decimal(t.original) + "/retweets", Key: c.newKey(), Body: fmt.Sprintf(`{"user_id": %q}`, t.user)}
	reply, _ := c.sendWithRetries(r)
	if c.refusedForDelete(t.original, reply) {
		return nil
	}
	return c.created(t, r, reply)
}

// retweetable returns the newest original, or 0 if user has retweeted it before.
func (l *ledger) retweetable(user string) (id int64) {
	retweeted := map[int64]bool{} // true: by user
	for _, t := range l.tweets {
		if t.original != 0 {
			retweeted[t.original] = retweeted[t.original] || t.user == user
		} else if t.deleteSent == 0 && t.plain() {
			id = max(id, t.id)
		}
	}
	if retweeted[id] || len(retweeted) >= maxRetweeted {
		return 0
	}
	return id
}

func (c *client) created(t tweet, r Request, reply Reply) (err error) {
	var stored tweetReply
	if err := c.saveReceipt(r, reply, http.StatusCreated); err != nil {
		return err
	}
	if err := reply.Decode(&stored); err != nil {
		return err
	}
	c.posted = append(c.posted, stored.ID)
	c.model.with(func(l *ledger) {
		err = Want(l.tweets[stored.ID].id == 0, "the id %d was given twice", stored.ID)
		t.id, t.at, t.acked = stored.ID, stored.CreatedAt, l.step
		l.tweets[t.id] = t
	})
	return err
}

func (c *client) delete() error {
	if len(c.posted) == 0 {
		return nil
	}
	i := len(c.posted) - 1 - c.rand.IntN(min(len(c.posted), 10))
	id := c.posted[i]
	c.posted = slices.Delete(c.posted, i, i+1)
	c.model.with(func(l *ledger) {
		t := l.tweets[id]
		t.deleteSent = l.step
		l.tweets[id] = t
	})
	reply, mayBeGone := c.sendWithRetries(Request{Method: http.MethodDelete, Path: "/v1/tweets/" + decimal(id)})
	c.model.with(func(l *ledger) {
		t := l.tweets[id]
		t.deleted, mayBeGone = l.step, mayBeGone || l.tweets[t.original].deleteSent != 0
		l.tweets[id] = t
	})
	return Want(reply.Status == http.StatusNoContent || (mayBeGone && reply.Status == http.StatusNotFound), "DELETE tweet %d: %s", id, reply)
}

func (c *client) relate() error {
	r, on := relation{pick(c.rand, c.own), "following", pick(c.rand, c.users)}, c.rand.IntN(2) == 0
	if c.rand.IntN(4) == 0 {
		r.kind, on = "mutes", c.rand.IntN(4) == 0
	}
	if r.user == r.target {
		return nil
	}
	return c.setRelation(r, on)
}

func (c *client) setRelation(r relation, on bool) error {
	reply := c.change(r, r.path(), on)
	return Want(reply.Status == http.StatusNoContent, "%s, set to %v: %s", r.path(), on, reply)
}

// change makes a relation with a PUT of path, or ends it with a DELETE.
func (c *client) change(r relation, path string, on bool) Reply {
	request := Request{Method: http.MethodDelete, Path: path}
	if on {
		request.Method = http.MethodPut
	}
	reply, _ := c.sendWithRetries(request)
	c.model.with(func(l *ledger) { l.relations[r] = on })
	return reply
}

func (c *client) sendEvents() error {
	events, lines := make([]event, 1+c.rand.IntN(8)), []string{}
	for i := range events {
		e := event{item{pick(c.rand, eventCategories), fmt.Sprintf("item%d", c.rand.IntN(1+c.rand.IntN(30)))}, time.Now(), 1 + c.rand.Int64N(3)}
		stamp := ""
		if e.category != unstamped { // Some are late, for a closed minute or a closed hour.
			e.at = e.at.Add(-pick(c.rand, []time.Duration{0, 0, 0, 0, time.Minute, 20 * time.Minute, 90 * time.Minute, 5 * time.Hour, 30 * time.Hour}))
			stamp = fmt.Sprintf(`, "timestamp": %d`, e.at.UnixMilli())
		}
		events[i] = e
		lines = append(lines, fmt.Sprintf(`{"type": %q, "item_id": %q, "count": %d, "user_id": %q%s}`, e.category, e.key, e.count, pick(c.rand, c.own), stamp))
	}
	c.model.with(func(l *ledger) {
		for _, e := range events {
			l.sent[e.item] += e.count
		}
	})
	r := Request{Method: http.MethodPost, Path: "/v1/events", Key: c.newKey(), Body: "[" + strings.Join(lines, ",") + "]"}
	reply, _ := c.sendWithRetries(r)
	c.model.with(func(l *ledger) { l.events = append(l.events, events...) })
	return c.saveReceipt(r, reply, http.StatusAccepted)
}

package rig

import (
	"fmt"
	"net/http"
)

// groupName is a public group, which the users join and leave.
const groupName = "club"

// actInCommunity makes one of the writes that go beyond tweets, follows and events.
func (c *client) actInCommunity() error {
	return pick(c.rand, []func() error{c.like, c.like, c.like, c.reply, c.reply, c.edit, c.postInGroup, c.postAsHost, c.protectHost, c.visitHost})()
}

// target returns one of the newest tweets that anyone may like or answer, or the zero tweet. All clients
// choose among the same few, so their writes contend, and the author may delete the tweet meanwhile.
func (c *client) target() (t tweet) {
	nth := c.rand.IntN(3)
	c.model.with(func(l *ledger) {
		if ids := l.list(tweet.plain); len(ids) > nth {
			t = l.tweets[ids[nth]]
		}
	})
	return t
}

// refusedForDelete reports whether a request was refused because the tweet that it names is being deleted.
func (c *client) refusedForDelete(id int64, reply Reply) (deleteSent bool) {
	c.model.with(func(l *ledger) { deleteSent = l.tweets[id].deleteSent != 0 })
	return deleteSent && reply.Status == http.StatusNotFound
}

func (c *client) like() error {
	id, on := c.target().id, c.rand.IntN(4) > 0
	if id == 0 {
		return nil
	}
	r := relation{pick(c.rand, c.own), "likes", decimal(id)}
	reply := c.change(r, r.path(), on)
	return Want(reply.Status == http.StatusNoContent || c.refusedForDelete(id, reply), "%s: %s", r.path(), reply)
}

func (c *client) reply() error {
	parent := c.target()
	if parent.id == 0 {
		return nil
	}
	return c.post(tweet{user: pick(c.rand, c.own), parent: parent.id}, fmt.Sprintf(`, "reply_to": "%d"`, parent.id))
}

func (c *client) edit() error {
	if len(c.posted) == 0 {
		return nil
	}
	var t tweet
	id := pick(c.rand, c.posted)
	if c.model.with(func(l *ledger) { t = l.tweets[id] }); t.original != 0 {
		return nil
	}
	c.compose(&t, c.newKey())
	reply, _ := c.sendWithRetries(Request{Method: http.MethodPatch, Path: "/v1/tweets/" + decimal(id), Body: fmt.Sprintf(`{"text": %q}`, t.text)})
	c.model.with(func(l *ledger) { l.tweets[id] = t })
	return Want(reply.Status == http.StatusOK, "PATCH tweet %d: %s", id, reply)
}

// postInGroup has a user join the group and post in it, and sometimes leave afterwards.
func (c *client) postInGroup() error {
	user := pick(c.rand, c.own)
	if err := c.setMember(user, true); err != nil {
		return err
	}
	if err := c.post(tweet{user: user, grouped: true}, fmt.Sprintf(`, "group": %q`, groupName)); err != nil || c.rand.IntN(3) > 0 {
		return err
	}
	return c.setMember(user, false)
}

func (c *client) setMember(user string, on bool) error {
	reply := c.change(relation{user, "member", groupName}, "/v1/groups/"+groupName+"/members/"+user, on)
	return Want(reply.Status == http.StatusNoContent, "%s as a member: %s", user, reply)
}

func (c *client) postAsHost() error { return c.post(tweet{user: c.host, hosted: true}, "") }

// protectHost switches the host's protection over, which moves all its hashtags out of the trends or back.
func (c *client) protectHost() error {
	r := protection(c.host)
	on := !c.holds(r)
	reply, _ := c.sendWithRetries(Request{Method: http.MethodPatch, Path: "/v1/users/" + c.host, Body: fmt.Sprintf(`{"protected": %v}`, on)})
	c.model.with(func(l *ledger) { l.relations[r] = on })
	return Want(reply.Status == http.StatusOK, "PATCH %s: %s", c.host, reply)
}

// visitHost moves a user to the next step of a cycle: asking to follow the host, being accepted, and being
// removed.
func (c *client) visitHost() error {
	user := pick(c.rand, c.own)
	follow, request := relation{user, "following", c.host}, relation{user, "requests", c.host}
	var reply Reply
	want := http.StatusNoContent
	switch following := c.holds(follow); {
	case following || c.holds(request):
		reply = c.change(follow, "/v1/users/"+c.host+"/followers/"+user, !following)
		c.model.with(func(l *ledger) { l.relations[request] = false })
	case c.holds(protection(c.host)):
		reply, want = c.change(request, follow.path(), true), http.StatusAccepted
	default:
		reply = c.change(follow, follow.path(), true)
	}
	return Want(reply.Status == want, "%s following %s: got %s, want %d", user, c.host, reply, want)
}

func (c *client) holds(r relation) (on bool) {
	c.model.with(func(l *ledger) { on = l.relations[r] })
	return on
}

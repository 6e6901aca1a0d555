package rig

import (
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"
)

// tweet is an acknowledged tweet or retweet.
type tweet struct {
	id         int64
	user, text string
	tags       []string
	at         time.Time
	original   int64
	parent     int64
	// grouped says that it is in the group, and hosted that its author is a host.
	grouped, hosted bool

	// These are the model's steps at which the tweet was acknowledged, at which a client sent its
	// delete, and at which that delete was acknowledged. 0 means that it has not happened.
	acked, deleteSent, deleted int
}

// plain reports whether t is a tweet or a reply that is always public, and in no group.
func (t tweet) plain() bool { return t.original == 0 && !t.grouped && !t.hosted }

// relation says that user is "following", "mutes" or "requests" to follow target, "likes"
// the tweet target, or is a "member" of the group target.
type relation struct{ user, kind, target string }

func (r relation) path() string { return "/v1/users/" + r.user + "/" + r.kind + "/" + r.target }

// protection is the relation that holds while a user is protected.
func protection(user string) relation { return relation{user: user, kind: "protected"} }

type item struct{ category, key string }

type event struct {
	item
	at    time.Time
	count int64
}

// ledger is what the clients have been told is stored.
type ledger struct {
	step      int
	tweets    map[int64]tweet
	relations map[relation]bool
	events    []event
	// sent counts every event ever sent, also those not yet acknowledged and those
	// that a restore has dropped. Clones share it.
	sent map[item]int64
}

func newLedger() ledger {
	return ledger{tweets: map[int64]tweet{}, relations: map[relation]bool{}, sent: map[item]int64{}}
}

func (l *ledger) clone() ledger {
	return ledger{l.step, maps.Clone(l.tweets), maps.Clone(l.relations), slices.Clone(l.events), l.sent}
}

// model is a ledger that clients share.
type model struct {
	mu sync.Mutex
	ledger
}

// with runs fn as the model's next step.
func (m *model) with(fn func(l *ledger)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.step++
	fn(&m.ledger)
}

// live reports whether no client has sent a delete for t, or for the tweet that it retweets.
func (l *ledger) live(t tweet) bool { return t.deleteSent == 0 && l.tweets[t.original].deleteSent == 0 }

// goneBy reports whether t, or what it retweets, was deleted before a step.
func (l *ledger) goneBy(t tweet, step int) bool {
	original := l.tweets[t.original]
	return (t.deleted != 0 && t.deleted < step) || (original.deleted != 0 && original.deleted < step)
}

func (l *ledger) inHome(reader string, t tweet) bool {
	hears := func(user string) bool {
		return (user == reader || l.relations[relation{reader, "following", user}]) && !l.mutes(reader, user)
	}
	if t.grouped {
		return l.relations[relation{reader, "member", groupName}] && !l.mutes(reader, t.user)
	}
	return hears(t.user) && !l.mutes(reader, l.tweets[t.original].user) && (t.parent == 0 || hears(l.tweets[t.parent].user))
}

func (l *ledger) mutes(user, target string) bool { return l.relations[relation{user, "mutes", target}] }

// responses returns the counts of the tweets that have any, by their ids.
func (l *ledger) responses() map[string]responses {
	all := map[string]responses{}
	add := func(id string, more responses) {
		r := all[id]
		all[id] = responses{r.Retweets + more.Retweets, r.Replies + more.Replies, r.Likes + more.Likes}
	}
	for _, t := range l.tweets {
		if l.live(t) {
			add(decimal(t.original), responses{Retweets: 1})
			add(decimal(t.parent), responses{Replies: 1})
		}
	}
	for r, on := range l.relations {
		if on && r.kind == "likes" {
			add(r.target, responses{Likes: 1})
		}
	}
	return all
}

// list returns the ids of the live tweets that match, newest first.
func (l *ledger) list(match func(tweet) bool) (ids []int64) {
	for id, t := range l.tweets {
		if l.live(t) && match(t) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	slices.Reverse(ids)
	return ids
}

// counts returns a category's true counts in [start, end).
func (l *ledger) counts(category string, start, end time.Time) map[string]int64 {
	counts := map[string]int64{}
	add := func(e event) {
		if e.category == category && !e.at.Before(start) && e.at.Before(end) {
			counts[e.key] += e.count
		}
	}
	for _, e := range l.events {
		add(e)
	}
	for _, t := range l.tweets {
		if !l.live(t) || l.relations[protection(t.user)] {
			continue
		}
		for _, tag := range t.tags {
			add(event{item{"hashtag", tag}, t.at, 1})
		}
		if t.original != 0 {
			add(event{item{"retweet", decimal(t.original)}, t.at, 1})
		}
	}
	return counts
}

func decimal(id int64) string { return strconv.FormatInt(id, 10) }

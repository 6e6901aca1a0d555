package private

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
)

// The cast is small, so that random changes meet each other. Lists of ids are in bytewise order.
var (
	users    = []string{"ada", "bob", "cy", "dee", "eve", "fay"}
	groupIDs = []string{"club", "den"}
	words    = []string{"rain", "hill", "pace"}
	tags     = []string{"run", "swim", "ride"}
	emoji    = []string{"", "", "🔥", "👏"}
)

// moderator only moderates, and herald only marks the end of a stretch of the streams.
const moderator, herald = "mod", "herald"

// card plans an action that suits the model as it then is.
type card func() action

// draw takes a card from a shuffled deck, so that every kind of write comes up in every pass.
func (tr *trial) draw() card {
	if len(tr.deck) == 0 {
		tr.deck = tr.newDeck()
		tr.rng.Shuffle(len(tr.deck), func(i, j int) { tr.deck[i], tr.deck[j] = tr.deck[j], tr.deck[i] })
	}
	c := tr.deck[0]
	tr.deck = tr.deck[1:]
	return c
}

func (tr *trial) newDeck() (deck []card) {
	add := func(n int, c card) { deck = append(deck, slices.Repeat([]card{c}, n)...) }
	tr.addTweetCards(add)
	tr.addPeopleCards(add)
	tr.addGroupCards(add)
	tr.addListCards(add)
	return deck
}

func (tr *trial) addTweetCards(add func(int, card)) {
	add(9, func() action { return tr.post(tr.draft()) })
	add(6, func() action {
		t := tr.draft()
		t.group = tr.group()
		t.author = tr.mostly(tr.model.sources(belongs, t.group), users)
		return tr.post(t)
	})
	add(13, func() action {
		t := tr.draft()
		if t.parent = tr.target(t.author); tr.oneIn(6) {
			t.quoted = tr.shareable()
		}
		return tr.post(t)
	})
	add(6, func() action {
		t := tr.draft()
		t.quoted = tr.shareable()
		return tr.post(t)
	})
	add(12, func() action { return tr.retweet(tr.user(), tr.shareable()) })
	add(5, func() action {
		l := tr.target(operator)
		return tr.edit(tr.inCharge(tr.model.tweets[l].author), l, tr.draft().content)
	})
	add(3, func() action { l := tr.target(operator); return tr.delete(tr.inCharge(tr.model.tweets[l].author), l) })
	add(1, func() action { return tr.delete(moderator, tr.target(operator)) })
	add(8, func() action { u := tr.user(); return tr.like(u, tr.target(u), pick(tr.rng, emoji), true) })
	add(8, func() action { // Likes gather on one tweet, so that notifications are grouped.
		return tr.like(tr.user(), cmp.Or(pick(tr.rng, tr.model.likes[tr.user()]), tr.shareable()), pick(tr.rng, emoji), true)
	})
	add(3, func() action {
		u := tr.user()
		return tr.like(u, cmp.Or(pick(tr.rng, tr.model.likes[u]), tr.target(u)), "", false)
	})
	add(4, func() action { u := tr.user(); return tr.bookmark(u, tr.target(u), true) })
	add(1, func() action {
		u := tr.user()
		return tr.bookmark(u, cmp.Or(pick(tr.rng, tr.model.bookmarks[u]), tr.target(u)), false)
	})
}

func (tr *trial) addPeopleCards(add func(int, card)) {
	// relate picks two users, mostly two who have a link of some kind.
	relate := func(n int, verb string, plan func(a, b string) action) {
		add(n, func() action { l := tr.pair(verb); return plan(l.from, l.to) })
	}
	relate(12, "", follow)
	relate(2, follows, func(a, b string) action {
		return own(a, false, "following", b, func(m *model) outcome { return m.unfollow(a, b) })
	})
	relate(2, asks, func(a, b string) action {
		return own(b, true, "followers", a, func(m *model) outcome { return m.accept(b, a) })
	})
	for _, verb := range []string{asks, follows} {
		relate(1, verb, func(a, b string) action {
			return own(b, false, "followers", a, func(m *model) outcome { return m.unfollow(a, b) })
		})
	}
	relate(3, "", func(a, b string) action {
		return own(a, true, mutes, b, func(m *model) outcome { return m.set(a, mutes, b, true) })
	})
	relate(3, "", func(a, b string) action {
		return own(a, true, blocks, b, func(m *model) outcome { return m.block(a, b) })
	})
	for _, verb := range []string{mutes, blocks} {
		relate(2, verb, func(a, b string) action {
			return own(a, false, verb, b, func(m *model) outcome { return m.set(a, verb, b, false) })
		})
	}
	who := func(pass func(person) bool) string {
		return tr.mostly(where(users, func(u string) bool { return pass(tr.model.people[u]) }), users)
	}
	add(2, func() action {
		return rename(who(func(p person) bool { return p.name == "" }), fmt.Sprint("Runner ", tr.rng.IntN(100)))
	})
	add(3, func() action { return protect(tr.user(), true) })
	add(3, func() action { return protect(who(func(p person) bool { return p.protected }), false) })
	add(2, func() action { return suspend(tr.inCharge(moderator), tr.user(), true) })
	add(5, func() action {
		return suspend(tr.inCharge(moderator), who(func(p person) bool { return p.suspended }), false)
	})
	add(1, func() action {
		if tr.erasures++; tr.erasures%2 == 0 {
			return erase(del, "", tr.user())
		}
		return erase(post, "/erasure", tr.user())
	})
}

func (tr *trial) addGroupCards(add func(int, card)) {
	// manage picks a group, and mostly its owner.
	manage := func(n int, plan func(user, id string) action) {
		add(n, func() action { id := tr.group(); return plan(tr.inCharge(tr.model.groups[id].owner), id) })
	}
	member := func(id string) string { return tr.mostly(tr.model.sources(belongs, id), users) }
	manage(3, func(u, id string) action { return setGroup(u, id, pick(tr.rng, words), "", nil) })
	manage(2, func(u, id string) action { return setGroup(u, id, id, "", new(!tr.oneIn(3))) })
	manage(1, func(u, id string) action { return setGroup(u, id, id, member(id), nil) })
	manage(1, deleteGroup)
	manage(4, func(u, id string) action { return setMember(u, id, tr.user(), true) })
	manage(1, func(u, id string) action { return setMember(u, id, member(id), false) })
	add(4, func() action { u := tr.user(); return setMember(u, tr.group(), u, true) })
	add(2, func() action { id := tr.group(); u := member(id); return setMember(u, id, u, false) })
}

// pick returns the zero value from an empty list.
func pick[T any](rng *rand.Rand, list []T) (v T) {
	if len(list) == 0 {
		return v
	}
	return list[rng.IntN(len(list))]
}

func (tr *trial) oneIn(n int) bool { return tr.rng.IntN(n) == 0 }

func (tr *trial) user() string { return pick(tr.rng, users) }

func (tr *trial) group() string { return pick(tr.rng, groupIDs) }

func (tr *trial) mostly(likely, others []string) string {
	if len(likely) == 0 || tr.oneIn(6) {
		return pick(tr.rng, others)
	}
	return pick(tr.rng, likely)
}

// inCharge mostly returns the user who may do something, and otherwise anyone or the operator.
func (tr *trial) inCharge(user string) string {
	return tr.mostly(where([]string{user}, func(u string) bool { return u != "" }), append([]string{operator, operator}, users...))
}

func (tr *trial) pair(verb string) link {
	from := tr.mostly(where(users, func(u string) bool { return len(tr.model.targets(u, verb)) > 0 }), users)
	return link{from, verb, tr.mostly(tr.model.targets(from, verb), where(users, func(u string) bool { return u != from }))}
}

func (tr *trial) draft() tweet {
	t := tweet{author: tr.user(), followersOnly: tr.oneIn(5), content: content{word: pick(tr.rng, words)}}
	if !tr.oneIn(4) {
		t.tag = pick(tr.rng, tags)
	}
	if tr.oneIn(4) {
		t.mention = tr.user()
	}
	return t
}

// anyTweet mostly returns one of the last few that pass, and otherwise any, even a deleted one.
func (tr *trial) anyTweet(pass func(label) bool) label {
	all := where(slices.Sorted(maps.Keys(tr.model.tweets)), func(l label) bool { return tr.model.tweets[l].author != herald })
	likely := where(all, pass)
	if len(likely) == 0 || tr.oneIn(5) {
		return pick(tr.rng, all)
	}
	return pick(tr.rng, likely[max(0, len(likely)-10):])
}

func (tr *trial) target(user string) label {
	return tr.anyTweet(func(l label) bool { return tr.model.sees(viewer{user: user}, l) })
}

func (tr *trial) shareable() label {
	return tr.anyTweet(func(l label) bool { return tr.model.live(l) && tr.model.public(tr.model.subject(l)) })
}

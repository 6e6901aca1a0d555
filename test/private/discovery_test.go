package private

import (
	"fmt"
	"slices"
)

// The model does not rank. It says what For you and the suggestions may hold, what they must, and which reasons may be given.

// mayRecommend reports whether a tweet may be in a user's For you.
func (m *model) mayRecommend(user string, l label) bool {
	t := m.tweets[l]
	return m.sees(viewer{user: user, feed: true}, l) && t.original == 0 && t.author != user && !slices.Contains(m.likes[user], l) && m.retweetBy(user, l) == 0
}

// mustRecommend holds for feeds as short as the model's, once the instances have settled.
func (m *model) mustRecommend(user string, l label) bool {
	return m.mayRecommend(user, l) && m.public(l) && m.tweets[l].parent == 0
}

// heeds reports whether another's acts may be a reason for a user.
func (m *model) heeds(user, other string) bool {
	p := m.people[other]
	return other != user && !m.blocked(user, other) && !m.has(user, mutes, other) && !p.suspended && (!p.protected || m.has(user, follows, other))
}

// explains reports whether a reason for a tweet follows from what a user may see.
func (m *model) explains(user string, l label, reason any) bool {
	author := m.tweets[l].author
	acted := where(users, func(other string) bool {
		return m.heeds(user, other) && (slices.Contains(m.likes[other], l) || m.sees(viewer{user: user}, m.retweetBy(other, l)))
	})
	switch reason {
	case "following":
		return m.belongsInHome(user, l) || m.has(user, follows, author)
	case "network":
		return slices.ContainsFunc(acted, func(other string) bool { return m.has(user, follows, other) })
	case "hashtag":
		return m.joinsByTag(user, l)
	case "similar":
		return len(acted) > 0 || m.heeds(user, author)
	}
	return reason == "popular" && m.public(l)
}

// checkDiscovery reads a user's For you and suggestions. Until the instances have settled, the
// ranking may lag, but what is shown must already be right.
func (tr *trial) checkDiscovery(user string, settled bool) {
	m := tr.model
	var shown []label
	for page, cursor, more := 0, "", true; more; page++ {
		req := request{to: tr.instances[(len(tr.history)+page)%2], user: user, method: get, path: fmt.Sprint(userPath(user), "/for-you?limit=", 2+4*page, "&cursor=", cursor)}
		reply := tr.ask(req, ok)
		for _, entry := range reply["tweets"].([]any) {
			l, reason := m.labelOf(entry.(object)["id"]), entry.(object)["reason"]
			if !m.mayRecommend(user, l) || slices.Contains(shown, l) || (settled && !m.explains(user, l, reason)) {
				tr.t.Fatalf("%q: For you has %v", user, entry)
			}
			want := m.tweetJSON(viewer{user: user, feed: true}, l, true)
			want["reason"], shown = opaque{}, append(shown, l)
			tr.equal(req, entry, want)
		}
		cursor, more = reply["next_cursor"].(string)
	}
	if lacking := m.newest(func(l label, _ tweet) bool { return m.mustRecommend(user, l) && !slices.Contains(shown, l) }); settled && len(lacking) > 0 {
		tr.t.Fatalf("%q: For you lacks %v", user, each(lacking, m.id))
	}

	req := request{to: tr.instances[len(tr.history)%2], user: user, method: get, path: userPath(user) + "/suggestions"}
	for _, entry := range tr.ask(req, ok)["users"].([]any) {
		tr.equal(req, entry, object{"id": opaque{}, "reason": opaque{}})
		id, reason := entry.(object)["id"].(string), entry.(object)["reason"]
		if id == user || m.blocked(user, id) || m.people[id].suspended || m.has(user, follows, id) || m.has(user, asks, id) || m.has(user, mutes, id) ||
			(settled && !m.explainsAccount(user, id, reason)) {
			tr.t.Fatalf("%q: the suggestions have %v", user, entry)
		}
	}
}

func (m *model) explainsAccount(user, id string, reason any) bool {
	if reason == "friends_of_friends" {
		return slices.ContainsFunc(m.targets(user, follows), func(friend string) bool { return m.heeds(user, friend) && m.has(friend, follows, id) })
	}
	return len(m.newest(func(l label, t tweet) bool {
		if reason == "engaged" {
			return t.author == id && (slices.Contains(m.likes[user], l) || m.retweetBy(user, l) != 0)
		}
		return t.author == id && m.public(l) && m.sees(viewer{user: user, feed: true}, l) && m.explains(user, l, reason)
	})) > 0
}

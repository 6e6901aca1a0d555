package private

import (
	"slices"
	"time"
)

// operator is the viewer of a server key that names none, who sees everything.
const operator = ""

// viewer is a user in a place. In a feed, mutes apply, except to the user whose page was opened.
type viewer struct {
	user   string
	feed   bool
	opened string
}

func (m *model) blocked(a, b string) bool { return m.has(a, blocks, b) || m.has(b, blocks, a) }

// chain returns a tweet and all that it replies under, deleted or not.
func (m *model) chain(l label) (chain []tweet) {
	for ; l != 0; l = m.tweets[l].parent {
		chain = append(chain, m.tweets[l])
	}
	return chain
}

func (m *model) public(l label) bool {
	return !slices.ContainsFunc(m.chain(l), func(t tweet) bool {
		author := m.people[t.author]
		return t.followersOnly || author.protected || author.suspended || m.groups[t.group].private
	})
}

// mayKnow reports whether a user may see a tweet, or might if it were not deleted.
func (m *model) mayKnow(user string, l label) bool {
	if user == operator {
		return true
	}
	own := m.tweets[l]
	for _, t := range m.chain(l) {
		author, admitted := m.people[t.author], user == t.author || m.has(user, follows, t.author)
		if t.author == "" { // What an erased user kept to followers is left to each reply's own author.
			admitted = user == own.author
		}
		if author.suspended || m.blocked(user, t.author) || (!admitted && (t.followersOnly || author.protected)) {
			return false
		}
	}
	if m.groups[own.group].private && !m.has(user, belongs, own.group) {
		return false
	}
	return own.original == 0 || (m.public(own.original) && m.mayKnow(user, own.original))
}

func (m *model) sees(v viewer, l label) bool { return m.live(l) && m.admits(v, l) }

// admits is sees, for a tweet that may have been deleted.
func (m *model) admits(v viewer, l label) bool {
	muted := func(l label) bool {
		author := m.tweets[l].author
		return v.feed && author != v.opened && m.has(v.user, mutes, author)
	}
	return m.mayKnow(v.user, l) && !muted(l) && !muted(m.subject(l))
}

func (m *model) seen(v viewer, pass func(tweet) bool) []label {
	return m.newest(func(l label, t tweet) bool { return pass(t) && m.sees(v, l) })
}

func (m *model) known(user string, others []string) []string {
	return where(others, func(other string) bool { return !m.blocked(user, other) })
}

func (m *model) seesGroup(user, id string) bool {
	g, found := m.groups[id]
	return found && (user == operator || !g.private || m.has(user, belongs, id))
}

// belongsInHome reports whether a tweet is in a user's home, or would be if it were not deleted.
func (m *model) belongsInHome(user string, l label) bool {
	hears := func(author string) bool {
		return author == user || (m.has(user, follows, author) && !m.has(user, mutes, author))
	}
	t, found := m.tweets[l]
	switch {
	case !found || !m.admits(viewer{user: user, feed: true}, l):
		return false
	case m.joinsByTag(user, l):
		return true
	case t.parent != 0 && (!hears(t.author) || !hears(m.tweets[t.parent].author)):
		return false
	case t.group != "":
		return m.has(user, belongs, t.group)
	}
	return hears(t.author)
}

func (m *model) home(user string) []label {
	return m.newest(func(l label, _ tweet) bool { return m.belongsInHome(user, l) })
}

func (m *model) collapsed(home []label) []label {
	return where(home, func(l label) bool {
		t := m.tweets[l]
		return !slices.ContainsFunc(home, func(other label) bool {
			return m.subject(other) == t.original && m.ids[other] < m.ids[l] && t.at.Sub(m.tweets[other].at) <= 24*time.Hour
		})
	})
}

// trends returns the counts of the categories hashtag and retweet.
func (m *model) trends() map[string]map[string]int {
	tags, retweets := map[string]int{}, map[string]int{}
	for _, l := range m.newest(func(l label, t tweet) bool { return m.public(l) && m.public(t.original) }) {
		if t := m.tweets[l]; t.original != 0 {
			retweets[m.id(t.original)]++
		} else if t.tag != "" {
			tags[t.tag]++
		}
	}
	likes := map[string]int{}
	for _, liked := range m.likes {
		for _, l := range where(liked, func(l label) bool { return m.live(l) && m.public(l) }) {
			likes[m.id(l)]++
		}
	}
	return map[string]map[string]int{"hashtag": tags, "retweet": retweets, "tweet:like": likes}
}

package private

import "maps"

// A user keeps a list by its name, and follows a tag. The verb of a list's members is onList of that name.
const keeps, followsTag = "keeps", "follows the tag"

var listNames = []string{"mates", "pros"}

func onList(name string) string { return "has on " + name }

// joinsByTag reports whether a tweet is in a user's home because of its tag, if the user sees it.
func (m *model) joinsByTag(user string, l label) bool {
	t := m.tweets[l]
	_, groupStands := m.groups[t.group]
	return m.has(user, followsTag, t.tag) && t.parent == 0 && m.public(l) && (t.group == "" || groupStands)
}

func (m *model) listTweets(user, name string) []label {
	listed := func(author string) bool { return m.has(user, onList(name), author) && !m.has(user, mutes, author) }
	return m.seen(viewer{user: user, feed: true}, func(t tweet) bool {
		answered := m.tweets[t.parent].author
		return listed(t.author) && t.group == "" && (t.parent == 0 || answered == user || listed(answered))
	})
}

// listReads are a user's reads of that user's lists and followed tags.
func (m *model) listReads(user string) []lazy {
	owned := func(r read) read { r.owned = true; return r }
	names := func(field, verb string, all ...string) lazy {
		return func() read {
			return owned(read{path: userPath(user) + "/" + field, field: field, list: anyList(where(all, func(name string) bool { return m.has(user, verb, name) }))})
		}
	}
	reads := []lazy{names("lists", keeps, listNames...), names("tags", followsTag, "ride", "run", "swim")}
	for _, name := range listNames {
		path, found := userPath(user)+"/lists/"+name, m.has(user, keeps, name)
		reads = append(reads,
			func() read {
				return owned(m.userPages(path+"/members", user, m.targets(user, onList(name))).onlyIf(found))
			},
			func() read {
				return owned(m.tweetPages(path+"/tweets", viewer{user: user, feed: true}, m.listTweets(user, name)).onlyIf(found))
			})
	}
	return reads
}

func setList(user, name string, on bool) action {
	return own(user, on, "lists", name, func(m *model) outcome {
		maps.DeleteFunc(m.links, func(l link, _ bool) bool { return !on && l.from == user && l.verb == onList(name) })
		return m.set(user, keeps, name, on)
	})
}

func setListMember(user, name, member string, on bool) action {
	return own(user, on, "lists/"+name+"/members", member, func(m *model) outcome {
		if on {
			m.set(user, keeps, name, true)
		}
		return m.set(user, onList(name), member, on)
	})
}

func setTag(user, tag string, on bool) action {
	return own(user, on, "tags", tag, func(m *model) outcome { return m.set(user, followsTag, tag, on) })
}

// seedLists gives every user a list, and every other one a tag.
func (tr *trial) seedLists() {
	for i, user := range users {
		for range 3 {
			tr.do(setListMember(user, listNames[0], tr.user(), true))
		}
		if i%2 == 0 {
			tr.do(setTag(user, tags[i/2], true))
		}
	}
}

func (tr *trial) addListCards(add func(int, card)) {
	name := func() string { return pick(tr.rng, listNames) }
	add(1, func() action { return setList(tr.user(), name(), true) })
	add(1, func() action { return setList(tr.user(), name(), false) })
	add(3, func() action { return setListMember(tr.user(), name(), tr.user(), true) })
	add(1, func() action {
		name := name()
		l := tr.pair(onList(name))
		return setListMember(l.from, name, l.to, false)
	})
	add(3, func() action { return setTag(tr.user(), pick(tr.rng, tags), true) })
	add(2, func() action {
		user := tr.user()
		return setTag(user, tr.mostly(where(tags, func(tag string) bool { return tr.model.has(user, followsTag, tag) }), tags), false)
	})
}

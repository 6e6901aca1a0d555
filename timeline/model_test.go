package timeline

import (
	"maps"
	"slices"
	"sync"
)

// model is the plain meaning of the API, with no cache and no log. What it says
// does not depend on the order of concurrent writes, as long as the changes
// between any two users come one at a time.
type model struct {
	mu        sync.Mutex
	tweets    map[ID]modelTweet
	relations map[Relation]map[RelationRow]bool
}

type modelTweet struct {
	user     string
	original ID
	news     bool // neither a backfill nor an import
	deleted  bool
}

func newModel() *model {
	return &model{tweets: map[ID]modelTweet{}, relations: map[Relation]map[RelationRow]bool{Follows: {}, Mutes: {}, Blocks: {}}}
}

func (m *model) add(t Tweet, news bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	entry := modelTweet{user: t.UserID, news: news}
	if t.RetweetOf != nil {
		entry.original = t.RetweetOf.ID
	}
	m.tweets[t.ID] = entry
}

func (m *model) delete(id ID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.tweets[id]
	t.deleted = true
	m.tweets[id] = t
}

func (m *model) erase(user string) {
	for id, t := range m.tweets {
		if t.user == user {
			m.delete(id)
		}
	}
	for _, pairs := range m.relations {
		maps.DeleteFunc(pairs, func(p RelationRow, _ bool) bool { return p.UserID == user || p.TargetID == user })
	}
}

// relate reports whether the change is allowed.
func (m *model) relate(rel Relation, p RelationRow, on bool) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if on && rel == Follows && m.blocked(p) {
		return false
	}
	if on && rel == Blocks {
		m.relations[Follows][p], m.relations[Follows][reversed(p)] = false, false
	}
	m.relations[rel][p] = on
	return true
}

func reversed(p RelationRow) RelationRow { return RelationRow{p.TargetID, p.UserID} }

func (m *model) blocked(p RelationRow) bool {
	return m.relations[Blocks][p] || m.relations[Blocks][reversed(p)]
}

func (m *model) hides(reader, author string) bool {
	p := RelationRow{reader, author}
	return m.relations[Mutes][p] || m.blocked(p)
}

// list returns the live tweets that pass, newest first.
func (m *model) list(pass func(modelTweet) bool) []ID {
	m.mu.Lock()
	defer m.mu.Unlock()
	ids := []ID{}
	for id, t := range m.tweets {
		if !t.deleted && !m.tweets[t.original].deleted && pass(t) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	slices.Reverse(ids)
	return ids
}

func (m *model) home(reader string) []ID {
	return m.list(func(t modelTweet) bool {
		return (t.user == reader || m.relations[Follows][RelationRow{reader, t.user}]) &&
			!m.hides(reader, t.user) && (t.original == 0 || !m.hides(reader, m.tweets[t.original].user))
	})
}

func (m *model) profile(user string) Profile {
	p := Profile{ID: user, Tweets: int64(len(m.list(func(t modelTweet) bool { return t.user == user })))}
	for pair, on := range m.relations[Follows] {
		if on && pair.UserID == user {
			p.Following++
		}
		if on && pair.TargetID == user {
			p.Followers++
		}
	}
	return p
}

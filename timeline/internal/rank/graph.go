package rank

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"
)

const (
	// tasteHalfLife is how quickly an act stops saying what its user likes.
	tasteHalfLife = 48 * time.Hour
	// maxPopular is how many tweets are candidates for every reader.
	maxPopular = 400
)

// Graph is who engaged with what, at one moment. It never changes, and is safe for concurrent use.
type Graph struct {
	now     int64
	ids     []int64 // of the tweets, in order
	tweets  []tweetNode
	users   []userNode
	byKey   map[uint64]int32
	popular []int32
	size    int
	// slots is a pool of the index arrays that sparse maps use.
	slots sync.Pool
}

type tweetNode struct {
	author int32
	// boost is the square root of the tweet's heat. rarity is 1 over the square root of its number of acts.
	boost, rarity float32
	private       bool
	// actors are newest first, without the author.
	actors []int32
}

type userNode struct {
	User
	// acts are newest first, and include the tweets that the user wrote.
	acts []entry
}

// entry is the number of a tweet or a user, with a weight.
type entry struct {
	node   int32
	weight float32
}

// NewGraph returns the graph of tweets at a time. It sorts tweets.
func NewGraph(tweets []*Tweet, now int64) *Graph {
	slices.SortFunc(tweets, func(a, b *Tweet) int { return cmp.Compare(a.ID, b.ID) })
	g := &Graph{now: now, ids: make([]int64, len(tweets)), tweets: make([]tweetNode, len(tweets)), byKey: map[uint64]int32{}}
	for _, t := range tweets {
		g.size += 1 + len(t.Acts)
	}
	var degrees []int32
	number := func(u User) int32 {
		n, known := g.byKey[u.Key]
		if !known {
			n = int32(len(g.users))
			g.byKey[u.Key], g.users, degrees = n, append(g.users, userNode{User: u}), append(degrees, 0)
		}
		degrees[n]++
		return n
	}
	actors := make([]int32, 0, g.size-len(tweets))
	for i, t := range tweets {
		start := len(actors)
		for _, a := range t.Acts {
			actors = append(actors, number(a.User))
		}
		g.ids[i] = t.ID
		g.tweets[i] = tweetNode{author: number(t.Author), actors: actors[start:], private: t.Private,
			boost: float32(math.Sqrt(t.heat(now))), rarity: float32(1 / math.Sqrt(float64(1+int64(len(t.Acts))+t.Earlier)))}
	}
	g.listActs(tweets, degrees)
	g.listPopular()
	nodes := max(len(g.tweets), len(g.users))
	g.slots.New = func() any { return new(make([]int32, nodes)) }
	return g
}

// listActs gives each user the edges that the tweets have to that user. degrees counts them.
func (g *Graph) listActs(tweets []*Tweet, degrees []int32) {
	room := make([]entry, g.size)
	for i, n := range degrees {
		g.users[i].acts, room = room[:0:n], room[n:]
	}
	for i, t := range tweets {
		add := func(user int32, at int64) {
			g.users[user].acts = append(g.users[user].acts, entry{int32(i), float32(decay(g.now-at, tasteHalfLife))})
		}
		add(g.tweets[i].author, t.At)
		for j, a := range t.Acts {
			add(g.tweets[i].actors[j], a.At)
		}
	}
	for _, u := range g.users {
		slices.SortFunc(u.acts, heaviestFirst)
	}
}

// listPopular picks the hottest tweets. Those that are private, or past their author's share, get only the room that is left.
func (g *Graph) listPopular() {
	hottest := make([]entry, len(g.tweets))
	for i, t := range g.tweets {
		hottest[i] = entry{int32(i), lastIf(t.private, t.boost)}
	}
	slices.SortFunc(hottest, heaviestFirst)
	hottest = surplusLast(hottest, func(e entry) uint64 { return uint64(g.tweets[e.node].author) })
	for _, e := range first(hottest, maxPopular) {
		g.popular = append(g.popular, e.node)
	}
}

// lastIf returns a positive weight unchanged. If last is set, it returns a negative weight instead, which
// sorts below every positive one and keeps its order among the other negative ones.
func lastIf(last bool, weight float32) float32 {
	if last {
		return -1 / weight
	}
	return weight
}

// Hottest returns the n hottest of some tweets. writtenAt gives a tweet's time.
//
// Private tweets come last. So do tweets that are older than the graph and yet are not in it, such as
// replies.
func (g *Graph) Hottest(ids []int64, n int, writtenAt func(id int64) int64) []int64 {
	if len(ids) <= n {
		return ids
	}
	entries := make([]entry, len(ids))
	for i, id := range ids {
		if node, held := g.find(id); held {
			entries[i] = entry{int32(i), lastIf(g.tweets[node].private, g.tweets[node].boost)}
		} else {
			age := g.now - writtenAt(id)
			entries[i] = entry{int32(i), lastIf(age > 0, float32(math.Sqrt(actHeat(age))))}
		}
	}
	hottest := make([]int64, n)
	for i, e := range heaviest(entries, n) {
		hottest[i] = ids[e.node]
	}
	return hottest
}

func (g *Graph) find(id int64) (node int32, held bool) {
	i, held := slices.BinarySearch(g.ids, id)
	return int32(i), held
}

// Size returns the number of edges.
func (g *Graph) Size() int { return g.size }

// actsOf returns a user's newest n acts.
func (g *Graph) actsOf(user uint64, n int) []entry {
	if node, known := g.byKey[user]; known {
		return first(g.users[node].acts, n)
	}
	return nil
}

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }

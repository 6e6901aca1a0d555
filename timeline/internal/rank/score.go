package rank

import (
	"cmp"
	"math"
	"slices"
)

const (
	// maxCandidates is how many of the graph's tweets Rank returns, besides those of hints.
	maxCandidates = 600
	// maxExcluded is how many of the reader's own acts Rank looks at.
	maxExcluded = 2000
)

// Hint is a candidate that the caller has found. The graph need not hold it.
type Hint struct {
	ID, At int64
	Author User
	Reason Reason
}

// Reader is what a ranking starts from.
type Reader struct {
	Key uint64
	// Similar and Followed are peers from the same graph.
	Similar, Followed []Peer
	Hints             []Hint
}

// Candidate is a tweet with its score.
type Candidate struct {
	ID     int64
	Author User
	Score  float64
	Reason Reason
	// Hint is the reason of a hint for the tweet, or Popular if it had none.
	Hint Reason

	boost float64
}

// evidence holds the signals in favour of one tweet.
type evidence struct {
	signals [TweetReasons]float32
	hint    Reason
	// own says that the reader wrote, liked or retweeted the tweet.
	own bool
}

// hinted notes a hint, which is worth as much as the fresh act of one user.
func (e *evidence) hinted(r Reason) {
	if e.signals[r] = max(e.signals[r], 1); e.hint != Following {
		e.hint = r
	}
}

// weigh returns the weighted sum of the signals, and the reason whose term is the largest.
func (e *evidence) weigh(w *Weights) (sum float64, reason Reason) {
	signals, largest := e.signals, 0.0
	signals[Popular], signals[Network] = 1, saturate(signals[Network])
	for r, signal := range signals {
		term := w[r] * float64(signal)
		if sum += term; term > largest {
			largest, reason = term, Reason(r)
		}
	}
	return sum, reason
}

// saturate turns a count into a signal: 1 gives a half, and each further one adds less.
func saturate(count float32) float32 { return count / (1 + count) }

// Rank returns a reader's candidates, each once. The best come first, except that those past
// their author's share come last. It leaves out what the reader is known to have written, liked or retweeted.
func (g *Graph) Rank(r Reader, w Weights) []Candidate {
	found := newSparseMap[evidence](g, len(g.popular)+(len(r.Similar)+len(r.Followed))*actsEach/4)
	defer found.release()
	g.gather(found, r)
	outside := map[int64]*evidence{}
	for _, h := range r.Hints {
		if node, held := g.find(h.ID); held {
			found.at(node).hinted(h.Reason)
		} else {
			outside[h.ID] = cmp.Or(outside[h.ID], &evidence{own: h.Author.Key == r.Key})
			outside[h.ID].hinted(h.Reason)
		}
	}

	scored := make([]entry, 0, len(found.nodes))
	for i, node := range found.nodes {
		if sum, _ := found.values[i].weigh(&w); sum > 0 && !found.values[i].own && g.users[g.tweets[node].author].Key != r.Key {
			scored = append(scored, entry{node, float32(sum) * g.tweets[node].boost})
		}
	}
	scored = heaviest(scored, maxCandidates)
	ranked := make([]Candidate, 0, len(scored)+len(outside))
	for _, s := range scored {
		t, e := &g.tweets[s.node], found.at(s.node)
		_, reason := e.weigh(&w)
		ranked = append(ranked, Candidate{g.ids[s.node], g.users[t.author].User, float64(s.weight), reason, e.hint, float64(t.boost)})
	}
	for _, h := range r.Hints {
		if e := outside[h.ID]; e != nil && !e.own {
			delete(outside, h.ID)
			if sum, reason := e.weigh(&w); sum > 0 {
				boost := math.Sqrt(actHeat(g.now - h.At))
				ranked = append(ranked, Candidate{h.ID, h.Author, sum * boost, reason, e.hint, boost})
			}
		}
	}
	if len(ranked) > len(scored) {
		slices.SortFunc(ranked, func(a, b Candidate) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.ID, a.ID)) })
	}
	return surplusLast(ranked, func(c Candidate) uint64 { return c.Author.Key })
}

// gather notes the candidates that the graph itself gives: the popular tweets, and those of the peers.
func (g *Graph) gather(found *sparseMap[evidence], r Reader) {
	for _, node := range g.popular {
		found.at(node)
	}
	var total float32
	for _, p := range r.Similar {
		total += p.weight
	}
	for _, p := range r.Similar {
		for _, act := range first(g.users[p.node].acts, actsEach) {
			found.at(act.node).signals[Similar] += p.weight / total * act.weight
		}
	}
	for _, p := range r.Followed {
		for _, act := range first(g.users[p.node].acts, actsEach) {
			if e := found.at(act.node); g.tweets[act.node].author == p.node {
				e.signals[Following] = 1
			} else {
				e.signals[Network] += act.weight
			}
		}
	}
	for _, act := range g.actsOf(r.Key, maxExcluded) {
		found.at(act.node).own = true
	}
}

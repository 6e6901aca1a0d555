package rank

import "iter"

const (
	// actsEach is how many of a user's newest acts stand for that user's taste.
	actsEach = 32
	// actorsEach is how many of a tweet's newest actors are compared with the reader.
	actorsEach = 128
	// maxPeers bounds the similar users, and likewise the followed ones.
	maxPeers = 100
	// authorBond is how many times more strongly an act on a tweet ties the reader to the tweet's author than
	// to the others who acted on it.
	authorBond = 3
)

// Peer is a user whose acts count towards a reader's ranking.
type Peer struct {
	User
	entry
}

func (g *Graph) peers(entries []entry) []Peer {
	entries = heaviest(entries, maxPeers)
	peers := make([]Peer, len(entries))
	for i, e := range entries {
		peers[i] = Peer{g.users[e.node].User, e}
	}
	return peers
}

// Similar returns the users whose acts are most like a reader's. A user's weight is the square of a cosine
// similarity, in which a shared tweet counts for more if it is recent and has few acts.
func (g *Graph) Similar(reader uint64) []Peer {
	seeds := g.actsOf(reader, actsEach)
	overlaps := newSparseMap[float32](g, len(seeds)*actorsEach/4)
	defer overlaps.release()
	for _, seed := range seeds {
		t := &g.tweets[seed.node]
		weight := seed.weight * t.rarity
		*overlaps.at(t.author) += authorBond * weight
		for _, actor := range first(t.actors, actorsEach) {
			*overlaps.at(actor) += weight
		}
	}
	entries := make([]entry, 0, len(overlaps.nodes))
	for i, node := range overlaps.nodes {
		u, overlap := &g.users[node], overlaps.values[i]
		if weight := overlap * overlap / float32(len(u.acts)); u.Key != reader && weight > 0 {
			entries = append(entries, entry{node, weight})
		}
	}
	return g.peers(entries)
}

// Followed returns the most recently active of the users whom a reader follows.
func (g *Graph) Followed(reader uint64, follows iter.Seq[uint64]) []Peer {
	var entries []entry
	for key := range follows {
		if node, known := g.byKey[key]; known && key != reader {
			entries = append(entries, entry{node, g.users[node].acts[0].weight})
		}
	}
	return g.peers(entries)
}

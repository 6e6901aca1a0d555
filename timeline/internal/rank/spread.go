package rank

import "slices"

const (
	// authorShare is how many tweets of one author may come before all others' in a list of candidates.
	authorShare = 40
	// authorGap is how many other tweets Spread puts between two of one author.
	authorGap = 4
)

// surplusLast moves each author's entries past the first authorShare to the end, so that the
// head of a list has enough authors to spread. It keeps the order otherwise.
func surplusLast[T any](list []T, author func(T) uint64) []T {
	kept, counts := list[:0], make(map[uint64]int32, min(len(list), maxCandidates))
	var surplus []T
	for _, item := range list {
		key := author(item)
		if counts[key]++; counts[key] <= authorShare {
			kept = append(kept, item)
		} else {
			surplus = append(surplus, item)
		}
	}
	return append(kept, surplus...)
}

// Spread reorders candidates in place. Each position gets the best candidate whose author is not in the
// authorGap positions before it. If there are too few authors for that, it gets the best candidate of the
// author who has waited longest.
func Spread(ranked []Candidate) {
	for place := range ranked {
		recent := ranked[max(place-authorGap, 0):place]
		best, longest := place, -1
		for i := place; i < len(ranked) && longest < len(recent); i++ {
			waited := 0
			for _, c := range slices.Backward(recent) {
				if c.Author.Key == ranked[i].Author.Key {
					break
				}
				waited++
			}
			if waited > longest {
				best, longest = i, waited
			}
		}
		chosen := ranked[best]
		copy(ranked[place+1:], ranked[place:best])
		ranked[place] = chosen
	}
}

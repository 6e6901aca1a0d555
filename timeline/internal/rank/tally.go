package rank

import "slices"

// tally holds a value for each of a few of a graph's nodes. It is a sparse set: far quicker
// than a map, and the cost of emptying it does not depend on the size of the graph.
type tally[V any] struct {
	graph *Graph
	// slots has, for each node of the graph, its place in nodes plus 1, or 0.
	slots  *[]int32
	nodes  []int32
	values []V
}

func newTally[V any](g *Graph, room int) *tally[V] {
	return &tally[V]{graph: g, slots: g.slots.Get().(*[]int32), nodes: make([]int32, 0, room), values: make([]V, 0, room)}
}

// at returns a node's value, which is valid until the next call.
func (t *tally[V]) at(node int32) *V {
	slot := &(*t.slots)[node]
	if *slot == 0 {
		var zero V
		t.nodes, t.values = append(t.nodes, node), append(t.values, zero)
		*slot = int32(len(t.nodes))
	}
	return &t.values[*slot-1]
}

func (t *tally[V]) release() {
	for _, node := range t.nodes {
		(*t.slots)[node] = 0
	}
	t.graph.slots.Put(t.slots)
}

// heaviest returns the n heaviest entries in order, in the same array. It sorts only
// those, having found them by quickselect.
func heaviest(entries []entry, n int) []entry {
	for low, high := 0, len(entries); low < n && n < high; {
		middle, last, split := (low+high)/2, high-1, low
		entries[middle], entries[last] = entries[last], entries[middle]
		for i := low; i < last; i++ {
			if heaviestFirst(entries[i], entries[last]) < 0 {
				entries[i], entries[split] = entries[split], entries[i]
				split++
			}
		}
		if entries[split], entries[last] = entries[last], entries[split]; split < n {
			low = split + 1
		} else {
			high = split
		}
	}
	entries = first(entries, n)
	slices.SortFunc(entries, heaviestFirst)
	return entries
}

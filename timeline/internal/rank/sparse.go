package rank

// sparseMap holds a value for each of a few of a graph's nodes. It is a sparse set, which is far quicker than
// a Go map, and the cost of emptying it does not depend on the size of the graph.
type sparseMap[V any] struct {
	graph *Graph
	// slots has, for each node of the graph, its place in nodes plus 1, or 0.
	slots  *[]int32
	nodes  []int32
	values []V
}

func newSparseMap[V any](g *Graph, room int) *sparseMap[V] {
	return &sparseMap[V]{graph: g, slots: g.slots.Get().(*[]int32), nodes: make([]int32, 0, room), values: make([]V, 0, room)}
}

// at returns a node's value, which is valid until the next call.
func (t *sparseMap[V]) at(node int32) *V {
	slot := &(*t.slots)[node]
	if *slot == 0 {
		var zero V
		t.nodes, t.values = append(t.nodes, node), append(t.values, zero)
		*slot = int32(len(t.nodes))
	}
	return &t.values[*slot-1]
}

func (t *sparseMap[V]) release() {
	for _, node := range t.nodes {
		(*t.slots)[node] = 0
	}
	t.graph.slots.Put(t.slots)
}

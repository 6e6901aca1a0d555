package sketch

// node is an entry's place in the min-heap. Counting a tracked item, which is the common case, does not
// touch the heap. So a node's total may be lower than its entry's.
type node struct {
	total int64
	entry int
}

func (s *Summary) buildHeap() {
	s.heap = make([]node, len(s.entries))
	for i := range s.entries {
		s.heap[i] = node{s.entries[i].total, i}
	}
	for i := len(s.heap)/2 - 1; i >= 0; i-- {
		s.siftDown(i)
	}
}

// hasLessThan reports whether some entry's total is below limit, and if so
// leaves the smallest at the root.
func (s *Summary) hasLessThan(limit int64) bool {
	for root := &s.heap[0]; root.total < limit; s.siftDown(0) {
		total := s.entries[root.entry].total
		if total == root.total {
			return true
		}
		root.total = total
	}
	return false
}

func (s *Summary) siftDown(i int) {
	heap, moving := s.heap, s.heap[i]
	for child := 2*i + 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && heap[child+1].total < heap[child].total {
			child++
		}
		if heap[child].total >= moving.total {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = moving
}

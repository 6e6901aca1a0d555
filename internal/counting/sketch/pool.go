package sketch

import "sync"

// Pool lends out a bounded number of large sketches, allocated when first needed. A
// summary that gets none of those has a small one of its own.
type Pool struct {
	lines, depth int
	cells        [patterns][MaxDepth]uint8

	mu     sync.Mutex
	free   []*countMin
	unmade int
}

// NewPool returns a pool of at most n sketches, each of width × depth cells.
func NewPool(n, width, depth int) *Pool {
	p := &Pool{lines: max(1, width*depth/len(line{})), depth: depth, unmade: n}
	for pattern := range p.cells {
		rest := pattern
		for row := range depth {
			from, to := row*len(line{})/depth, (row+1)*len(line{})/depth
			p.cells[pattern][row] = uint8(from + rest%(to-from))
			rest /= to - from
		}
	}
	return p
}

// Small returns a pool that makes only small sketches, of the same depth.
func (p *Pool) Small() *Pool { return &Pool{lines: p.lines, depth: p.depth, cells: p.cells} }

// take returns an empty sketch for a summary: a large one if any is left, and otherwise a small one
// with a line for each item that the summary tracks.
func (p *Pool) take(capacity int) *countMin {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.free) - 1; last >= 0 {
		c := p.free[last]
		p.free = p.free[:last]
		clear(c.lines)
		return c
	}
	if p.unmade == 0 {
		return &countMin{lines: make([]line, min(capacity, p.lines)), cells: &p.cells, depth: p.depth}
	}
	p.unmade--
	return &countMin{lines: make([]line, p.lines), cells: &p.cells, depth: p.depth, lent: true}
}

func (p *Pool) give(c *countMin) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, c)
}

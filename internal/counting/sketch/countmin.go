package sketch

import (
	"math"
	"math/bits"
)

// line is the cells of one CPU cache line. All of an item's cells are in one line, and each row of the
// sketch has its own part of the line. So an update costs one cache miss at any depth.
type line [lineBytes / 4]uint32

const lineBytes = 64

// MaxDepth is the most rows that a sketch can have. It leaves each row two cells of a line to choose
// from.
const MaxDepth = 8

// saturated is the value of a cell that has reached its maximum. Such a cell gives no upper bound.
const saturated = math.MaxUint32

// countMin is a count-min sketch with conservative update.
type countMin struct {
	lines []line
	// cells lists, for each value of a hash's low bits, one cell in each row.
	cells *[patterns][MaxDepth]uint8
	depth int
	// lent says that the sketch is one of its pool's large ones, and must be given back.
	lent bool
}

const patterns = 256

// locate returns an item's line and its cells in that line.
func (c *countMin) locate(hash uint64) (*line, []uint8) {
	index, _ := bits.Mul64(hash, uint64(len(c.lines)))
	return &c.lines[index], c.cells[hash%patterns][:c.depth]
}

func (l *line) estimate(cells []uint8) int64 {
	least := uint32(saturated)
	for _, cell := range cells {
		least = min(least, l[cell&15])
	}
	if least == saturated {
		return math.MaxInt64
	}
	return int64(least)
}

func (l *line) raise(cells []uint8, to int64) {
	value := uint32(min(to, saturated))
	for _, cell := range cells {
		l[cell&15] = max(l[cell&15], value)
	}
}

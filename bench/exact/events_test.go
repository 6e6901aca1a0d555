package exact_test

import (
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/trendline/trendline/internal/testserver"
)

// items draws Zipf 1.1 over 100 million items, by inverting the continuous
// distribution, which is several times quicker than rand.Zipf.
type items struct{ r *rand.Rand }

const (
	exponent  = 1.1
	catalogue = 100e6
)

var (
	firstArea = math.Pow(0.5, 1-exponent)
	lastArea  = math.Pow(catalogue+0.5, 1-exponent)
)

func newItems(seed uint64) items { return items{rand.New(rand.NewPCG(seed, 1))} }

func (z items) next() int64 {
	x := 1 / (firstArea - z.r.Float64()*(firstArea-lastArea))
	x2 := x * x
	x8 := x2 * x2 * x2 * x2
	return int64(x8*x2 + 0.5) // the power 1/(exponent-1) = 10
}

func appendName(dst []byte, item int64) []byte { return strconv.AppendInt(append(dst, 'v'), item, 10) }

var must = testserver.Must

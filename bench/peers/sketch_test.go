package peers

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"
	"unsafe"

	"github.com/apache/datasketches-go/common"
	"github.com/apache/datasketches-go/frequencies"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/counting/sketch"
)

const (
	events = 18_000_000
	// Ours is 4.2 MB of sketch and 0.5 MB of heap. Theirs has 2^17 slots of 26
	// bytes, and up to 98,304 keys of about 8: 4.2 MB, and twice that at its next size.
	capacity, width, depth = 4096, 1 << 18, 4
	theirSlots             = 1 << 17
	// flushEvery is half a second at a million events a second.
	flushEvery = 500_000
)

// stream is items end to end, each after its length, as a log record has them.
type stream []byte

func (s stream) each(yield func([]byte) bool) {
	for len(s) > 0 && yield(s[1:][:s[0]]) {
		s = s[1+s[0]:]
	}
}

// ours returns the counts that a summary would have sent to Redis, and the time that it took.
func ours(s stream) (map[string]int64, time.Duration) {
	sent, summary := map[string]int64{}, sketch.New(capacity, sketch.NewPool(1, width, depth))
	began, n := time.Now(), 0
	for item := range s.each {
		summary.Add(sketch.Hash(item), item, 1)
		if n++; n%flushEvery == 0 {
			for _, e := range summary.Delta().Entries {
				sent[string(e.Item)] += e.Unsent
			}
			summary.Sent()
		}
	}
	return sent, time.Since(began)
}

// theirs is spared copying the keys that it keeps.
func theirs(b *testing.B, s stream) (map[string]int64, time.Duration) {
	peer, err := frequencies.NewFrequencyItemsSketchWithMaxMapSize[string](theirSlots, common.ItemSketchStringHasher{}, common.ItemSketchStringSerDe{})
	if err != nil {
		b.Fatal(err)
	}
	began := time.Now()
	for item := range s.each {
		if err := peer.Update(unsafe.String(&item[0], len(item))); err != nil {
			b.Fatal(err)
		}
	}
	took := time.Since(began)
	rows, err := peer.GetFrequentItems(frequencies.ErrorTypeEnum.NoFalseNegatives)
	if err != nil {
		b.Fatal(err)
	}
	estimates := map[string]int64{}
	for _, row := range rows {
		estimates[row.GetItem()] = row.GetEstimate()
	}
	return estimates, took
}

func leaders(counts map[string]int64) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
}

// recall is how many of the first k estimates have at least the true k-th count.
func recall(estimates, truth map[string]int64, k int) (right float64) {
	least := truth[leaders(truth)[k-1]]
	for _, item := range leaders(estimates)[:k] {
		if truth[item] >= least {
			right++
		}
	}
	return right
}

func BenchmarkFold(b *testing.B) {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 1, 100_000_000-1)
	var s stream
	head := make([]int64, 100_000) // No item beyond these comes near the top 1,000.
	for range events {
		item, start := zipf.Uint64(), len(s)
		s = strconv.AppendUint(append(s, 0, 'v'), item, 10)
		if s[start] = byte(len(s) - start - 1); item < uint64(len(head)) {
			head[item]++
		}
	}
	truth := map[string]int64{}
	for item, n := range head {
		truth[fmt.Sprint("v", item)] = n
	}

	var ourCounts, theirCounts map[string]int64
	ourBest, theirBest := time.Hour, time.Hour
	for range 3 {
		var ourTime, theirTime time.Duration
		ourCounts, ourTime = ours(s)
		theirCounts, theirTime = theirs(b, s)
		ourBest, theirBest = min(ourBest, ourTime), min(theirBest, theirTime)
	}
	const peer = "DataSketches frequent items, equal memory"
	report.Row{Measure: "An event in one summary of the fold", Baseline: peer, Unit: "ns",
		Ours: float64(ourBest) / events, Theirs: float64(theirBest) / events, Target: 1, LowerIsBetter: true}.Print()
	for _, k := range []int{100, 1000} {
		report.Row{Measure: fmt.Sprint("Its recall at ", k), Baseline: peer, Unit: "items",
			Ours: recall(ourCounts, truth, k), Theirs: recall(theirCounts, truth, k), Target: 1}.Print()
	}
}

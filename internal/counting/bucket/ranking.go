package bucket

import (
	"cmp"
	"strings"
)

// Total is the score of one item over several buckets, and the bounds of its true count.
type Total struct {
	Item         string
	Score        float64 // the weighted sum of its lower bounds
	Lower, Upper int64
}

// Compare orders totals by score, highest first, and then by item.
func Compare(a, b Total) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return strings.Compare(a.Item, b.Item)
}

// Ranking is the leading items of several buckets, among the items whose lower bound is above 0.
// Store.Union computes it inside Redis, and Merge computes the same one in the process.
type Ranking struct {
	Totals []Total
	// Unlisted is the most that an item outside Totals can have. It is 0 if the buckets
	// had weights.
	Unlisted int64
	// Exact says that the counts are exact, and that no other item belongs in the list.
	Exact bool
}

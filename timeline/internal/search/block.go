package search

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/platform/pack"
	"github.com/trendline/trendline/timeline/internal/store"
)

// maxBlockIDs keeps a block small enough to stay in its page, and cheap to rewrite.
const maxBlockIDs = 128

// termOf returns a token's key in the index. A collision is harmless, since every candidate is checked
// against its text.
func termOf(token string) int64 { return int64(xxh3.HashString(token)) }

// Postings says which tweets have which terms.
type Postings []posting

type posting struct{ term, id int64 }

// Terms returns the index's keys for a text. Some may come more than once.
func Terms(text string) []int64 { return termsOf(eachToken(text)) }

func termsOf(tokens iter.Seq[string]) (terms []int64) {
	for token := range tokens {
		terms = append(terms, termOf(token))
	}
	return terms
}

// Add adds a tweet with its terms.
func (ps *Postings) Add(id int64, terms []int64) {
	for _, term := range terms {
		*ps = append(*ps, posting{term, id})
	}
}

// sorted puts the postings in the order of the index, each term's newest first.
func (ps Postings) sorted() Postings {
	slices.SortFunc(ps, func(a, b posting) int {
		if a.term != b.term {
			return cmp.Compare(a.term, b.term)
		}
		return cmp.Compare(b.id, a.id)
	})
	return slices.Compact(ps)
}

// Blocks returns the rows that add the postings to the index.
func (ps Postings) Blocks() []store.Block {
	var blocks []store.Block
	gaps := make([]byte, 0, 2*len(ps))
	for ps = ps.sorted(); len(ps) > 0; {
		first, start, n := ps[0], len(gaps), 1
		for ; n < min(len(ps), maxBlockIDs) && ps[n].term == first.term && first.id-ps[n].id < store.MaxReach; n++ {
			gaps = binary.AppendUvarint(gaps, uint64(ps[n-1].id-ps[n].id))
		}
		blocks = append(blocks, store.Block{Term: first.term, ID: first.id, Reach: first.id - ps[n-1].id, Gaps: gaps[start:]})
		ps = ps[n:]
	}
	return blocks
}

// appendIDs appends the ids of a block.
func appendIDs(ids []int64, b store.Block) []int64 {
	id := b.ID
	for gaps := (pack.Reader{Rest: b.Gaps}); gaps.More(); id -= int64(gaps.Uvarint()) {
		ids = append(ids, id)
	}
	return append(ids, id)
}

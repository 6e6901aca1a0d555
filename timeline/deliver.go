package timeline

import (
	"context"
	"strconv"
	"strings"

	"github.com/trendline/trendline/timeline/internal/changelog"
)

// removalCost is how many additions a removal counts for in a batch: it has to
// search the timeline.
const removalCost = 8

// idRange bounds the ids that a round adds. lowest is 0 unless they come in rising
// order, which lets the script append them without looking.
type idRange struct{ lowest, highest int64 }

func rangeOf(changes []changelog.Change) (r idRange) {
	for _, c := range changes {
		switch {
		case c.Kind != changelog.Posted:
		case r.highest == 0:
			r = idRange{c.Tweet, c.Tweet}
		case c.Tweet > r.highest:
			r.highest = c.Tweet
		default:
			r.lowest = 0
		}
	}
	return r
}

// batch is one call of the delivery script.
type batch struct {
	keys []string
	runs []any // pairs: how many timelines in a row, and the edits that they share
	cost int
}

func (b *batch) add(key, edits string) {
	b.keys = append(b.keys, key)
	if n := len(b.runs); n > 0 && b.runs[n-1].(string) == edits {
		b.runs[n-2] = b.runs[n-2].(int) + 1
	} else {
		b.runs = append(b.runs, 1, edits)
	}
}

// batches splits a shard's plan. There is always one, to move the mark.
func (p plan) batches(shardKey string) []*batch {
	b := &batch{keys: []string{shardKey}}
	all := []*batch{b}
	for reader, edits := range p {
		for len(edits) > 0 {
			if b.cost >= batchEdits {
				b = &batch{keys: []string{shardKey}}
				all = append(all, b)
			}
			n := 0
			for ; n < len(edits) && b.cost < batchEdits; n++ {
				if b.cost++; edits[n][0] == '-' {
					b.cost += removalCost - 1
				}
			}
			b.add(shardKey+":"+reader, strings.Join(edits[:n], " "))
			edits = edits[n:]
		}
	}
	return all
}

// deliver takes one shard from its mark to the change to.
func (f *fanout) deliver(ctx context.Context, state shardState, to int64, ids idRange, p plan) error {
	batches := p.batches(f.cache.keys.shard(state.shard))
	round, previous := randomName(), ""
	for i, b := range batches {
		step := round + ":" + strconv.Itoa(i)
		if i == len(batches)-1 {
			step = ""
		}
		if err := f.pace.WaitN(ctx, min(b.cost, batchEdits)); err != nil {
			return err
		}
		limited, cancel := context.WithTimeout(ctx, deliverTimeout)
		args := append([]any{state.generation, state.mark, to, previous, step, f.opts.Length, ids.lowest, ids.highest}, b.runs...)
		added, err := deliverScript.Run(limited, f.cache.rdb, b.keys, args...).Int64()
		cancel()
		if err != nil {
			return err
		}
		if added < 0 {
			return errOutOfTurn
		}
		f.counts.deliveries.Add(added)
		f.renewLease(ctx)
		previous = step
	}
	return nil
}

package timeline

import (
	"context"
	"strconv"
	"strings"
)

// removalCost is how many additions a removal counts for in a batch: it has to
// search the timeline.
const removalCost = 8

// batch is one call of the delivery script.
type batch struct {
	keys  []string
	edits []any
	cost  int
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
			b.keys, b.edits = append(b.keys, shardKey+":"+reader), append(b.edits, strings.Join(edits[:n], " "))
			edits = edits[n:]
		}
	}
	return all
}

// deliver takes one shard from its mark to the change to.
func (f *fanout) deliver(ctx context.Context, state shardState, to int64, p plan) error {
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
		args := append([]any{state.generation, state.mark, to, previous, step, f.opts.Length}, b.edits...)
		added, err := deliverScript.Run(limited, f.cache.rdb, b.keys, args...).Int64()
		cancel()
		if err != nil {
			return err
		}
		if added < 0 {
			return errOutOfTurn
		}
		f.counts.deliveries.Add(uint64(added))
		f.renewLease(ctx)
		previous = step
	}
	return nil
}

package store

import (
	"context"
	"math"
)

// MaxReach bounds a block's Reach: it is about nine minutes' worth of ids. That
// bounds how far above an id the blocks that may hold it can be. Stored blocks
// rely on it, so it must never be lowered.
const MaxReach = 1 << 41

// Block is a row of the search index: some of the tweets that have a term.
type Block struct {
	// ID is the newest of the tweets, and ID - Reach is the oldest.
	Term, ID, Reach int64
	Gaps            []byte
}

func (q Queries) blocks(ctx context.Context, s statement) (blocks []Block, err error) {
	var b Block
	err = q.each(ctx, s, func() { blocks = append(blocks, b) }, &b.Term, &b.ID, &b.Reach, &b.Gaps)
	return blocks, err
}

// Blocks returns a term's newest limit blocks with an ID between before and after,
// and all that reach from before or above to below it. They are in no set order.
func (q Queries) Blocks(ctx context.Context, term, before, after int64, limit int) ([]Block, error) {
	return q.blocks(ctx, query(`SELECT term, id, reach, gaps FROM tl_terms WHERE term = $1 AND id >= $2 AND id < $5 AND id - reach < $2
		UNION ALL SELECT * FROM (SELECT term, id, reach, gaps FROM tl_terms WHERE term = $1 AND id < $2 AND id > $3 ORDER BY id DESC LIMIT $4) below`,
		term, before, after, limit, min(before, math.MaxInt64-MaxReach)+MaxReach))
}

// BlocksOver returns, for each term, up to limit blocks whose range covers the id at the same index, the
// nearest first. A block may come more than once.
func (q Queries) BlocksOver(ctx context.Context, terms, ids []int64, limit int) ([]Block, error) {
	const covering = ` FROM tl_terms WHERE term = v.word AND id BETWEEN v.tweet AND v.tweet + $1 AND id - reach <= v.tweet ORDER BY id LIMIT $2`
	s := query(`SELECT t.term, t.id, t.reach, t.gaps FROM v, LATERAL (SELECT *`+covering+`) t`, int64(MaxReach), limit)
	s.sqlite = `SELECT t.term, t.id, t.reach, t.gaps FROM v CROSS JOIN tl_terms t WHERE t.term = v.word AND t.id IN (SELECT id` + covering + `)`
	return q.blocks(ctx, s.over("word, tweet", terms, ids))
}

func blockTerm(b Block) int64 { return b.Term }
func blockID(b Block) int64   { return b.ID }

// InsertBlocks adds to the search index.
func (t *Tx) InsertBlocks(ctx context.Context, blocks []Block) error {
	return t.exec(ctx, insert("tl_terms", "term, id, reach, gaps", pluck(blocks, blockTerm), pluck(blocks, blockID),
		pluck(blocks, func(b Block) int64 { return b.Reach }), pluck(blocks, func(b Block) []byte { return b.Gaps })))
}

// DeleteBlocks takes blocks out of the search index.
func (t *Tx) DeleteBlocks(ctx context.Context, blocks []Block) error {
	return t.exec(ctx, deleteKeys("tl_terms", "term, id", pluck(blocks, blockTerm), pluck(blocks, blockID)))
}

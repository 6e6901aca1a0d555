package search

import (
	"context"
	"errors"
	"math"

	"golang.org/x/sync/semaphore"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	consumerName = "search"

	// These bound one batch of the consumer. The bound is lower on SQLite, where every write waits for the
	// batch.
	batchChanges          = 1 << 14
	batchChangesOneWriter = 1 << 10
	batchTextBytes        = 1 << 20 // of the tweets to add
	batchRemovals         = 1 << 11 // of postings, each of which rewrites a block
	// These say how many tweets are read before a batch's size is checked again.
	postedAtOnce  = 1000
	changedAtOnce = 8

	// searchesAtOnce keeps searches from taking every core and connection.
	searchesAtOnce = 2
)

// Index is the search index. Its Consumer keeps it in step with the change log.
type Index struct {
	*changelog.Consumer
	db       *store.DB
	log      *changelog.Log
	searches *semaphore.Weighted
}

// NewIndex returns the index of a database.
func NewIndex(db *store.DB, log *changelog.Log) *Index {
	x := &Index{db: db, log: log, searches: semaphore.NewWeighted(searchesAtOnce)}
	limit := batchChanges
	if db.OneWriter() {
		limit = batchChangesOneWriter
	}
	x.Consumer = log.NewConsumer(consumerName, limit, x.prepare)
	return x
}

// hasText reports whether a change publishes something that a search could find.
func hasText(c changelog.Entry) bool {
	return c.Kind == changelog.Edited || (c.Kind == changelog.Posted && !c.IsRetweet())
}

func (x *Index) prepare(ctx context.Context, changes []changelog.Entry) (n int, write func(*store.Tx) error, err error) {
	texts := map[int64]string{} // of the tweets to add
	var removed Postings
	var revisions []store.Revision
	for size := 0; n < len(changes) && len(removed) < batchRemovals && size < batchTextBytes; {
		var posted, changed []int64
		for ; n < len(changes) && len(changed) < changedAtOnce && len(posted) < postedAtOnce; n++ {
			if c := changes[n]; c.Kind == changelog.Removed || c.Kind == changelog.Edited {
				changed = append(changed, c.Tweet)
			} else if hasText(c) {
				posted = append(posted, c.Tweet)
			}
		}
		fresh, err := x.db.Texts(ctx, posted) // One that has been deleted since is never indexed.
		if err != nil {
			return 0, nil, err
		}
		// The index may hold any text that a changed tweet has had, so all of them go, and
		// the present one is added again. Erasure keeps the rows until this consumer has passed.
		tweets, err := x.db.Tweets(ctx, changed)
		if err != nil {
			return 0, nil, err
		}
		replaced, err := x.db.Revisions(ctx, tweets)
		if err != nil {
			return 0, nil, err
		}
		for _, t := range tweets {
			if removed.Add(t.ID, possibleTerms(t.Text)); t.Live() {
				fresh[t.ID] = t.Text
			} else {
				delete(fresh, t.ID)
				delete(texts, t.ID)
			}
		}
		for _, r := range replaced {
			removed.Add(r.ID, possibleTerms(r.Text))
		}
		revisions = append(revisions, replaced...)
		for id, text := range fresh {
			texts[id], size = text, size+len(text)
		}
	}
	var added Postings
	for id, text := range texts {
		added.Add(id, Terms(text))
	}
	blocks := added.Blocks()
	return n, func(tx *store.Tx) error {
		if err := removeAll(ctx, tx, removed); err != nil {
			return err
		}
		return errors.Join(tx.InsertBlocks(ctx, blocks), tx.DeleteRevisions(ctx, revisions))
	}, nil
}

// removeAll takes postings out of the index. A posting is nearly always in the nearest block
// that covers it, and looking further means reading all of the term's blocks within reach.
func removeAll(ctx context.Context, tx *store.Tx, postings Postings) error {
	left, err := remove(ctx, tx, postings.sorted(), 1)
	if err == nil {
		_, err = remove(ctx, tx, left, math.MaxInt32)
	}
	return err
}

// remove rewrites the blocks that hold postings, looking at up to limit blocks for
// each. It returns the postings that it did not find.
func remove(ctx context.Context, tx *store.Tx, postings Postings, limit int) (left Postings, err error) {
	wanted := make(map[posting]bool, len(postings))
	terms, ids := make([]int64, len(postings)), make([]int64, len(postings))
	for i, p := range postings {
		wanted[p], terms[i], ids[i] = true, p.term, p.id
	}
	blocks, err := tx.BlocksOver(ctx, terms, ids, limit)
	if err != nil {
		return nil, err
	}
	var rewritten []store.Block
	var kept Postings
	for _, b := range blocks {
		var rest Postings
		held := appendIDs(nil, b)
		for _, id := range held {
			if p := (posting{b.Term, id}); wanted[p] {
				delete(wanted, p)
			} else {
				rest = append(rest, p)
			}
		}
		if len(rest) < len(held) { // This is false when a block comes again.
			rewritten, kept = append(rewritten, b), append(kept, rest...)
		}
	}
	for p := range wanted {
		left = append(left, p)
	}
	if err := tx.DeleteBlocks(ctx, rewritten); err != nil {
		return nil, err
	}
	return left, tx.InsertBlocks(ctx, kept.Blocks())
}

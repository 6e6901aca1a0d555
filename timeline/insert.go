package timeline

import (
	"cmp"
	"slices"

	"github.com/trendline/trendline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/changelog"
)

// insertPosts stores new tweets with their search terms, counts and changes.
func (t *txn) insertPosts(posts []*post) error {
	if err := t.logPosts(posts); err != nil {
		return err
	}
	var ids, seqs, originals []int64
	var users, texts, media, metadata, externals, rowKeys []string
	var index postings
	retweets := map[int64]int64{}
	for _, p := range posts {
		ids, seqs, originals = append(ids, p.id), append(seqs, p.seq), append(originals, p.original)
		users, texts, media = append(users, p.user), append(texts, p.text), append(media, p.media)
		metadata, externals, rowKeys = append(metadata, p.metadata), append(externals, p.external), append(rowKeys, p.rowKey)
		index.add(p.id, p.terms)
		t.counts = p.appendCounts(t.counts, p.tags, 1)
		t.highestID = max(t.highestID, p.id)
		if p.original != 0 {
			retweets[p.original]++
		}
	}
	const columns = "id, seq, retweet_of, user_id, text, media, metadata, external_id, row_key"
	err := t.exec(t.ctx, query(`INSERT INTO tl_tweets (`+columns+`) SELECT * FROM v`).
		over(columns, ids, seqs, originals, users, texts, media, metadata, externals, rowKeys))
	if err != nil {
		return err
	}
	if err := t.exec(t.ctx, index.under(`INSERT INTO tl_terms (term, id) SELECT * FROM v`)); err != nil {
		return err
	}
	return t.recount(retweets)
}

// logPosts logs each published tweet, for fan-out. An import logs only its
// authors, whose followers then rebuild their timelines when they next read.
func (t *txn) logPosts(posts []*post) error {
	var users []string
	for _, p := range posts {
		t.delta(p.user).tweets++
		if !p.imported {
			users = append(users, p.user)
		}
	}
	authors, err := t.accounts(users)
	if err != nil {
		return err
	}
	for _, p := range posts {
		if p.imported {
			if d := t.delta(p.user); d.importedSeq == 0 {
				d.importedSeq = t.log(changelog.Change{Kind: changelog.Rewritten, User: p.user})
			}
			continue
		}
		author := authors[p.user]
		if author.pulledSeq == 0 && author.followers >= int64(t.opts.CelebrityThreshold) {
			author.pulledSeq = t.log(changelog.Change{Kind: changelog.Rewritten, User: p.user})
			authors[p.user], t.delta(p.user).pulledSeq = author, author.pulledSeq
		}
		seq := t.log(changelog.Change{Kind: changelog.Posted, User: p.user, Tweet: p.id, Audience: author.audience()})
		if at := snowflake.Time(p.id); t.now.Sub(at) <= clockAllowance { // News, not a backfill: polls must find it.
			p.seq, t.head.Lag = seq, max(t.head.Lag, t.head.Clock-at.UnixMilli())
		}
	}
	return nil
}

// recount adds to the retweet counts of originals.
func (t *txn) recount(deltas map[int64]int64) error {
	byAmount := map[int64][]int64{}
	for id, n := range deltas {
		byAmount[n] = append(byAmount[n], id)
		t.log(changelog.Change{Kind: changelog.Recounted, Tweet: id})
	}
	for n, ids := range byAmount {
		err := t.exec(t.ctx, query(`UPDATE tl_tweets SET retweet_count = retweet_count + $1`, n).matching("tl_tweets", "id").over("id", ids))
		if err != nil {
			return err
		}
	}
	return nil
}

// postings are rows of the search index.
type postings []posting

type posting struct{ term, id int64 }

func (ps *postings) add(id int64, terms []int64) {
	for _, term := range terms {
		*ps = append(*ps, posting{term, id})
	}
}

// under returns a statement over the postings, in the order of the index.
func (ps postings) under(text string) statement {
	slices.SortFunc(ps, func(a, b posting) int {
		if a.term != b.term {
			return cmp.Compare(a.term, b.term)
		}
		return cmp.Compare(a.id, b.id)
	})
	ps = slices.Compact(ps)
	terms, ids := make([]int64, len(ps)), make([]int64, len(ps))
	for i, p := range ps {
		terms[i], ids[i] = p.term, p.id
	}
	return query(text).over("term, id", terms, ids)
}

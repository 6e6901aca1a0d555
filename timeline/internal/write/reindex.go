package write

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/timeline/internal/search"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	// These bound one transaction of the reindexing, and so how long it keeps other writes waiting.
	reindexTweets   = 500
	reindexPostings = 2000

	reindexRetry = 5 * time.Second
)

// RunReindex reindexes the tweets that the first release stored, newest first, and returns
// when none is left or life ends. After each step it rests for as long as the step took.
func (w *Writer) RunReindex(life context.Context, logger *slog.Logger) {
	for worked := false; ; {
		began := time.Now()
		found, err := w.reindexSome(life)
		rest := time.Since(began)
		switch {
		case life.Err() != nil:
		case err != nil:
			logger.Warn("reindexing is held up", "error", err)
			rest = reindexRetry
		case !found:
			if worked {
				logger.Info("reindexed the first release's tweets")
			}
			return
		case !worked:
			logger.Info("reindexing the first release's tweets")
			worked = true
		}
		if !pause.For(life, rest) {
			return
		}
	}
}

// FinishReindex returns once no tweet is outdated.
func (w *Writer) FinishReindex(ctx context.Context) error {
	for {
		if found, err := w.reindexSome(ctx); err != nil || !found {
			return err
		}
	}
}

// reindexSome gives the next outdated tweets their present search terms, and moves the
// counts of those whose hashtags differ. Their texts can be read beforehand, since a
// tweet that is edited is no longer outdated.
func (w *Writer) reindexSome(ctx context.Context) (found bool, err error) {
	ids, err := w.db.Outdated(ctx, span.Top, 0, reindexTweets)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	texts, err := w.db.Texts(ctx, ids)
	if err != nil {
		return false, err
	}
	updates := map[int64]search.Update{}
	var retagged []int64
	for i, size := 0, 0; i < len(ids) && size < reindexPostings; i++ {
		id := ids[i]
		updates[id] = search.UpdateOf(texts[id])
		if size += updates[id].Size(); tagsDiffer(texts[id]) {
			retagged = append(retagged, id)
		}
	}
	return true, w.withAuthorsLocked(ctx, retagged, func(t *txn, _ []*store.Tweet) error {
		tweets, err := search.Reindex(t.ctx, t.Tx, updates)
		if err != nil {
			return err
		}
		tweets = slices.DeleteFunc(tweets, func(tweet *store.Tweet) bool { return tweet.Uncounted || !slices.Contains(retagged, tweet.ID) })
		counted := make([]countable, len(tweets))
		for i, tweet := range tweets {
			counted[i] = countable{tweet, nil, hashtag.Extract(tweet.Text)}
		}
		return cmp.Or(t.retractTags(tweets, func(tweet *store.Tweet) []hashtag.Tag { return hashtag.ExtractAsFirstRelease(tweet.Text) }), t.countInTrends(counted))
	})
}

// tagsDiffer reports whether the first release found other hashtags in a text.
func tagsDiffer(text string) bool {
	return store.MayBeOutdated(text) && !slices.Equal(hashtag.Extract(text), hashtag.ExtractAsFirstRelease(text))
}

// countedTags returns a function that gives the hashtags by which each of tweets counts in
// the trends. Until a tweet is reindexed, those are the first release's. The authors must be locked.
func (t *txn) countedTags(tweets []*store.Tweet) (func(*store.Tweet) []hashtag.Tag, error) {
	var ids []int64
	for _, tweet := range tweets {
		if tagsDiffer(tweet.Text) {
			ids = append(ids, tweet.ID)
		}
	}
	outdated, err := t.OutdatedAmong(t.ctx, ids)
	return func(tweet *store.Tweet) []hashtag.Tag {
		if slices.Contains(outdated, tweet.ID) {
			return hashtag.ExtractAsFirstRelease(tweet.Text)
		}
		return hashtag.Extract(tweet.Text)
	}, err
}

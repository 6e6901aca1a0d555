package changelog

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	// These say how often the log is read when no request asks for that. streamInterval applies while there
	// are subscriptions, and so bounds how soon a stream hears of a tweet.
	streamInterval = 20 * time.Millisecond
	quietInterval  = 250 * time.Millisecond
	followTimeout  = 10 * time.Second
)

// Run keeps the tail in step with SQL until life ends.
func (l *Log) Run(life context.Context) {
	var refreshing sync.WaitGroup
	defer refreshing.Wait()
	refreshing.Go(func() { l.refreshes.Run(life) })
	for pause.For(life, l.interval()) {
		_, _ = l.Refresh(life) // Reads and Ping report a failure.
	}
}

func (l *Log) interval() time.Duration {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if len(l.subscribers.all) > 0 {
		return streamInterval
	}
	return quietInterval
}

// catchUp applies the commits that the tail lacks.
func (l *Log) catchUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, followTimeout)
	defer cancel()
	at := l.Head()
	for from := at.Seq; ; {
		commits, err := l.db.Log.Commits(ctx, from)
		if err != nil {
			return err
		}
		wanted := int64(l.keep) // how many of the newest changes are worth reading
		if lost(at, from, commits) {
			if err := l.Renew(ctx, at.Epoch); err != nil {
				return err
			}
			at, from, wanted = store.Head{}, 0, 1
		} else {
			for _, c := range commits {
				if c.Seq == from {
					continue
				}
				entries, err := entriesOf(c)
				if err != nil {
					return err
				}
				l.apply(c.Head, entries)
				at, from = c.Head, c.Seq
			}
			if len(commits) < store.CommitsAtOnce {
				return nil
			}
		}
		newest, err := l.db.Log.Head(ctx)
		if err != nil {
			return err
		}
		from = max(from, newest.Seq-wanted)
	}
}

// lost reports whether the database is new, or has lost the last commit that this instance saw, as when it is
// restored or fails over. Each read of the log fetches that commit again for this check. The commit may also
// be missing because it was swept, but then no later row claims its numbers.
func lost(seen store.Head, from int64, commits []store.Commit) bool {
	switch {
	case len(commits) == 0:
		return true
	case from != seen.Seq || from == 0:
		return false
	case commits[0].Seq == from:
		return commits[0].Head != seen
	}
	changes, _ := decode(commits[0].Body)
	return commits[0].Seq-int64(len(changes)) < from // Another commit has taken its numbers.
}

// Renew ends an epoch, unless another instance already has. That voids all that
// any instance or Redis has cached. A new database has the epoch 0.
func (l *Log) Renew(ctx context.Context, epoch int64) error {
	return l.db.Write(ctx, func(tx *store.Tx) error {
		tx.Log(store.Append{Changes: 1, Body: Encode([]Change{{Kind: Nothing}}), OldEpoch: epoch, NewEpoch: 1 + rand.Int64N(1<<40)})
		return nil
	})
}

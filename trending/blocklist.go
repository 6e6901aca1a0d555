package trending

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/counting/record"
)

// blocklistAge is how long a copy of the blocklist is used before it is checked against the stored one.
const blocklistAge = 500 * time.Millisecond

type blocklistCache struct {
	mu    sync.Mutex
	list  *record.Blocklist
	until time.Time
}

// Block hides an item from every list within two seconds. It is still counted.
func (e *Engine) Block(ctx context.Context, category, item string) error {
	return e.setBlocked(ctx, category, item, true)
}

// Unblock undoes Block.
func (e *Engine) Unblock(ctx context.Context, category, item string) error {
	return e.setBlocked(ctx, category, item, false)
}

func (e *Engine) setBlocked(ctx context.Context, category, item string, blocked bool) error {
	category, key, err := ingest.ParseItem(category, item)
	if err != nil {
		return err
	}
	defer e.invalidateAnswers()
	for _, key := range append(ingest.SignedKeys(category, item, !blocked), key) {
		if err := e.pipeline.Registry.SetBlocked(ctx, category, key, blocked); err != nil {
			return err
		}
	}
	return nil
}

// Blocked lists the keys of a category's hidden items, in order.
func (e *Engine) Blocked(ctx context.Context, category string) ([]string, error) {
	category, err := ingest.ParseCategory(category)
	if err != nil {
		return nil, err
	}
	e.blocklist.mu.Lock()
	known := e.blocklist.list
	e.blocklist.mu.Unlock()
	list, err := e.pipeline.Registry.Blocklist(ctx, known)
	if err != nil {
		return nil, err
	}
	keys := slices.AppendSeq([]string{}, maps.Keys(list.Items[category]))
	slices.Sort(keys)
	return keys, nil
}

// currentBlocklist returns a recent copy of the blocklist. While the stored one cannot be read, it
// returns the last copy.
func (e *Engine) currentBlocklist(ctx context.Context) (*record.Blocklist, error) {
	c := &e.blocklist
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.list != nil && time.Now().Before(c.until) {
		return c.list, nil
	}
	timeout := 5 * time.Second
	if c.list != nil && !c.until.IsZero() {
		timeout = time.Second
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	began := time.Now()
	list, err := e.pipeline.Registry.Blocklist(ctx, c.list)
	switch {
	case err == nil:
		c.list, c.until = list, began.Add(blocklistAge)
	case c.list == nil:
		return nil, err
	default: // The longer it took to fail, the longer until readers wait for it again.
		c.until = time.Now().Add(blocklistAge + 4*time.Since(began))
	}
	return c.list, nil
}

func (c *blocklistCache) expire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.until = time.Time{}
}

package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/trendline/trendline/trending"
)

const (
	// listDelay is the longest that one instance's list may lag behind another's, with a margin. An item that
	// is not found this soon after its burst is looked for again.
	listDelay = 5 * time.Second
	// lookBack is how far back in time an item is looked for. The buckets are kept a little longer.
	lookBack = 7 * 24 * time.Hour
)

var errListBehind = errors.New("the counts of a burst cannot be read yet")

// burst is the data of a trend.rising message.
type burst struct {
	Category string `json:"category"`
	// Scope is empty for the whole category.
	Scope  map[string]string `json:"scope"`
	Window string            `json:"window"`
	trending.Item
}

// queuedBurst is the subject of a trend.rising message.
//
// An item that comes from tweets is not stored, since it could outlive their deletion. Its hash
// stands for it, and it is looked up in the counts of the burst's range as the message is sent.
type queuedBurst struct {
	burst
	Hash  int64     `json:"hash,omitempty"`
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
}

func fromTweets(category string) bool {
	return category == trending.Hashtag || strings.HasPrefix(category, "tweet:")
}

// burstSubject returns what a message stores of an item of a list.
func burstSubject(list *trending.Result, window string, it trending.Item) string {
	b := queuedBurst{burst: burst{Category: list.Category, Scope: list.Scope, Window: window, Item: it}}
	if b.Scope == nil {
		b.Scope = map[string]string{}
	}
	if fromTweets(b.Category) {
		b.Item.Item, b.Key, b.Hash, b.Start, b.End = "", "", hashOf(it.Key), list.Start, list.End
	}
	return toJSON(b)
}

// burstData returns the data of a trend.rising message, or nil if its item is blocked or no longer counted.
func (s *Service) burstData(ctx context.Context, m message) (any, error) {
	var b queuedBurst
	if err := json.Unmarshal([]byte(m.subject), &b); err != nil {
		return nil, err
	}
	if b.Key == "" {
		it, err := s.findItem(ctx, b)
		if err == nil && it == nil && s.opts.Now().Sub(timeOf(m.at)) < listDelay {
			err = errListBehind
		}
		if it == nil {
			return nil, err
		}
		b.Item.Item, b.Key = it.Item, it.Key
	}
	if blocked, err := s.opts.Engine.Blocked(ctx, b.Category); err != nil || slices.Contains(blocked, b.Key) {
		return nil, err
	}
	return b.burst, nil
}

// findItem returns the item with a burst's hash, or nil if the burst's range no longer lists it.
func (s *Service) findItem(ctx context.Context, b queuedBurst) (*trending.Item, error) {
	q := trending.Query{Category: b.Category, Scope: trending.Scope(b.Scope), Start: b.Start, End: b.End, K: trending.MaxK}
	if earliest := s.opts.Now().Add(-lookBack); q.Start.Before(earliest) {
		q.Start = earliest
	}
	for _, q.By = range []trending.Ranking{trending.ByCount, trending.ByRising} {
		list, err := s.opts.Engine.Top(ctx, q)
		switch {
		case errors.Is(err, trending.ErrInvalid): // The scope is no longer declared.
			return nil, nil
		case err != nil:
			return nil, err
		case list.Stale || list.Rebuilding:
			return nil, errListBehind
		}
		if i := slices.IndexFunc(list.Items, func(it trending.Item) bool { return hashOf(it.Key) == b.Hash }); i >= 0 {
			return &list.Items[i], nil
		} else if len(list.Items) < q.K { // The list is whole.
			break
		}
	}
	return nil, nil
}

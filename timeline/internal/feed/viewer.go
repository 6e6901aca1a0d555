package feed

import (
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// Viewer is who a read is for. The zero Viewer sees everything.
type Viewer struct {
	ID string
	// Circle is all of the viewer's relations. Without it, SQL is asked about those that matter.
	Circle *privacy.Circle
	// Mutes says that the read leaves out the users whom the viewer has muted. opened is exempt: it is the
	// user whose own page or tweet the viewer has opened.
	Mutes  bool
	opened string
}

// Filter returns those of items that a viewer sees, in the same array. Every read passes its tweets through
// it.
func (f *Feeds) Filter(ctx context.Context, v Viewer, items []*tweetcache.Item) ([]*tweetcache.Item, error) {
	if v.ID == "" {
		return items, nil
	}
	circle := v.Circle
	if circle == nil {
		asked := accountsToAsk{}
		for _, it := range items {
			asked.addKeepers(it)
			asked.addKeepers(it.Shown())
		}
		var err error
		if circle, err = f.circle(ctx, v, asked); err != nil {
			return nil, err
		}
	}
	muted := func(a *tweetcache.Account) bool { return v.Mutes && circle.Mutes(a.Hash) && a.Key != v.opened }
	return slices.DeleteFunc(items, func(it *tweetcache.Item) bool {
		var original []privacy.Gate
		if it.Of != nil {
			original = it.Of.Gates
		}
		return !circle.Sees(it.Gates, original) || muted(it.Author()) || muted(it.Shown().Author())
	}), nil
}

// visible returns the live tweets among ids that a viewer sees, in order.
func (f *Feeds) visible(ctx context.Context, v Viewer, ids []int64) ([]*tweetcache.Item, error) {
	items, err := f.Tweets.Items(ctx, ids)
	if err != nil {
		return nil, err
	}
	return f.Filter(ctx, v, items)
}

// accountsToAsk holds the accounts whose relations with a viewer must be read from SQL. The value is true if
// the account has a restricted gate, so that it also matters whether the viewer follows it.
type accountsToAsk map[string]bool

func (s accountsToAsk) add(key string, gates []privacy.Gate) {
	s[key] = s[key] || !privacy.Public(gates)
}

func (s accountsToAsk) addKeepers(it *tweetcache.Item) {
	for i, keeper := range it.Keepers {
		s.add(keeper.Key, it.Gates[i:i+1])
	}
}

// circle returns enough of a viewer's relations to decide about some accounts.
func (f *Feeds) circle(ctx context.Context, v Viewer, asked accountsToAsk) (*privacy.Circle, error) {
	if v.ID == "" || v.Circle != nil {
		return v.Circle, nil
	}
	var wanted []store.Relation
	for key, restricted := range asked {
		if wanted = privacy.Questions(wanted, v.ID, key, restricted); v.Mutes && key != v.ID && !store.IsGroup(key) {
			wanted = append(wanted, store.Relation{Pair: store.Pair{User: v.ID, Target: key}, Kind: store.Mutes})
		}
	}
	existing, err := f.existing(ctx, wanted)
	return privacy.Answered(v.ID, wanted, existing), err
}

// relationProbe asks which of some relations exist. The answer may hold others too.
type relationProbe struct {
	wanted   []store.Relation
	existing map[store.Relation]bool
}

// existing reports which of some relations exist. It shares one query with all concurrent callers.
func (f *Feeds) existing(ctx context.Context, wanted []store.Relation) (map[store.Relation]bool, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	p := &relationProbe{wanted: wanted}
	if err := f.probes.Do(ctx, p); err != nil {
		return nil, err
	}
	return p.existing, nil
}

func (f *Feeds) probeRelations(ctx context.Context, probes []*relationProbe) error {
	ctx, cancel := context.WithTimeout(ctx, sharedTimeout)
	defer cancel()
	var wanted []store.Relation
	for _, p := range probes {
		wanted = append(wanted, p.wanted...)
	}
	existing, err := f.DB.Existing(ctx, wanted)
	for _, p := range probes {
		p.existing = existing
	}
	return err
}

package fanout

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/store"
)

// plans holds the edits for each shard. Those of the shards outside the round have no maps.
type plans [homecache.Shards]homecache.Edits

func (p *plans) void(reader string, seq int64) {
	if void := p[homecache.ShardOf(reader)].Void; void != nil {
		void[reader] = max(void[reader], seq)
	}
}

// add extends a reader's list of edits, unless the reader is outside the round.
func (p *plans) add(reader string, ids []int64) {
	lists := p[homecache.ShardOf(reader)].IDs
	if lists == nil || len(ids) == 0 {
		return
	}
	list := lists[reader]
	if list == nil {
		list = new([]int64)
		lists[reader] = list
	}
	*list = append(*list, ids...)
}

// authorEdits is what one author's changes do to each timeline of the audience.
type authorEdits struct {
	ids []int64 // as in homecache.Edits, but in no set order
	// replies holds, by the parent's author, the ids that only that user's followers get.
	replies   map[string][]int64
	void      int64
	followers bool
}

// followersOf returns the pairs of a user who was replied to and one who follows that user, or is that user.
func (f *Fanout) followersOf(ctx context.Context, authors map[string]*authorEdits) (map[store.Pair]bool, error) {
	pairs := map[store.Pair]bool{}
	var replied []string
	for _, a := range authors {
		for user := range a.replies {
			if self := (store.Pair{User: user, Target: user}); !pairs[self] {
				pairs[self], replied = true, append(replied, user)
			}
		}
	}
	return pairs, f.db.EachFollower(ctx, replied, func(user, follower string) { pairs[store.Pair{User: follower, Target: user}] = true })
}

// plan works out the edits that some changes make to each timeline of a group of shards. It reads the
// authors' followers as they are now, and not as they were at each change. That is safe, because the timeline
// of a reader who has followed or unfollowed since then is void anyway.
func (f *Fanout) plan(ctx context.Context, changes []changelog.Entry, group []homecache.ShardState) (*plans, error) {
	var p plans
	for _, state := range group {
		p[state.Shard] = homecache.Edits{IDs: map[string]*[]int64{}, Void: map[string]int64{}}
	}
	authors := map[string]*authorEdits{}
	var lowest, highest int64
	for _, c := range changes {
		if c.Kind == changelog.Related || c.Kind == changelog.Erased {
			p.void(c.User, c.Seq)
		}
		if c.Audience == 0 {
			continue
		}
		a := authors[c.User]
		if a == nil {
			a = &authorEdits{replies: map[string][]int64{}}
			authors[c.User] = a
		}
		switch a.followers = a.followers || c.Audience > 1; c.Kind {
		case changelog.Posted:
			if lowest, highest = min(cmp.Or(lowest, c.Tweet), c.Tweet), max(highest, c.Tweet); c.Other == "" {
				a.ids = append(a.ids, c.Tweet)
			} else {
				a.replies[c.Other] = append(a.replies[c.Other], c.Tweet)
			}
		case changelog.Removed:
			a.ids = append(a.ids, -c.Tweet)
		case changelog.Rewritten:
			// A timeline that outlives this needs no earlier edit, and a removal would be
			// wrong: an import can bring an erased tweet back under its old id.
			a.void, a.ids = c.Seq, nil
			clear(a.replies)
		}
	}

	follows, err := f.followersOf(ctx, authors)
	if err != nil {
		return nil, err
	}
	apply := func(author, reader string) {
		a := authors[author]
		if a.void != 0 {
			p.void(reader, a.void)
		}
		p.add(reader, a.ids)
		for replied, ids := range a.replies {
			if follows[store.Pair{User: reader, Target: replied}] {
				p.add(reader, ids)
			}
		}
	}
	var followed []string
	for author, a := range authors {
		if apply(author, author); a.followers {
			followed = append(followed, author)
		}
	}
	err = f.db.EachFollower(ctx, followed, apply)
	for shard := range p {
		p[shard].Lowest, p[shard].Highest = lowest, highest
		for _, list := range p[shard].IDs {
			// Compared without a sign, additions rise, and removals come after them.
			slices.SortFunc(*list, func(a, b int64) int { return cmp.Compare(uint64(a), uint64(b)) })
		}
	}
	return &p, err
}

package feed

import (
	"context"

	"github.com/trendline/trendline/timeline/internal/store"
)

// Person is a user's profile, with the viewer's relations to that user.
type Person struct {
	store.Profile
	Following, FollowedBy, Requested, Muted, Blocked bool
}

// Profiles returns users' profiles in order, without those who block the viewer. Of one whom
// the viewer blocks, it gives only the id and the viewer's own block and mute.
func (f *Feeds) Profiles(ctx context.Context, viewer string, users []string) ([]Person, error) {
	var wanted []store.Relation
	for _, user := range users {
		if pair := (store.Pair{User: viewer, Target: user}); viewer != "" {
			for k := store.Follows; k <= store.Requests; k++ {
				wanted = append(wanted, store.Relation{Pair: pair, Kind: k})
			}
			wanted = append(wanted, store.Relation{Pair: pair.Reversed(), Kind: store.Follows}, store.Relation{Pair: pair.Reversed(), Kind: store.Blocks})
		}
	}
	existing, err := f.existing(ctx, wanted)
	if err != nil {
		return nil, err
	}
	profiles, err := f.DB.Profiles(ctx, users)
	people := make([]Person, 0, len(users))
	for _, user := range users {
		pair := store.Pair{User: viewer, Target: user}
		has := func(pair store.Pair, k store.Kind) bool { return existing[store.Relation{Pair: pair, Kind: k}] }
		p := Person{profiles[user], has(pair, store.Follows), has(pair.Reversed(), store.Follows), has(pair, store.Requests), has(pair, store.Mutes), has(pair, store.Blocks)}
		if p.Blocked {
			p.Profile = store.Profile{}
		}
		if p.Key = user; p.Blocked || !has(pair.Reversed(), store.Blocks) {
			people = append(people, p)
		}
	}
	return people, err
}

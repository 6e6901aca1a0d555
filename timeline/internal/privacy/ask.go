package privacy

import "github.com/trendline/trendline/timeline/internal/store"

// Questions appends the relations that decide whether a viewer passes an account's gate. Asking
// SQL for just these costs the same however many relations the viewer has.
func Questions(relations []store.Relation, viewer, keeper string, restricted bool) []store.Relation {
	pair, admitting := store.Pair{User: viewer, Target: keeper}, store.Joins
	if keeper == viewer {
		return relations
	}
	if !store.IsGroup(keeper) {
		admitting = store.Follows
		relations = append(relations, store.Relation{Pair: pair, Kind: store.Blocks}, store.Relation{Pair: pair.Reversed(), Kind: store.Blocks})
	}
	if restricted {
		relations = append(relations, store.Relation{Pair: pair, Kind: admitting})
	}
	return relations
}

// Answered builds a viewer's circle from the answers to Questions. The circle holds those of the asked
// relations that exist.
func Answered(viewer string, asked []store.Relation, existing map[store.Relation]bool) *Circle {
	var others store.Others
	for _, r := range asked {
		if other := r.Target; existing[r] {
			if other == viewer {
				other = r.User
			}
			others[r.Kind] = append(others[r.Kind], other)
		}
	}
	return new(NewCircle(viewer, others))
}

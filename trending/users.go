package trending

import (
	"context"
	"slices"

	"github.com/trendline/trendline/internal/counting/bucket"
)

// usersCandidates is the most items, taken by count, that ByUsers looks at.
const usersCandidates = 16384

// distinctUsers returns an item's distinct users. A retraction takes back its count but not its user, so the
// result is capped at the item's count.
func distinctUsers(d *bucket.Description, total bucket.Total) int64 {
	return min(d.Users(), total.Upper)
}

// byUsers returns the window's first items by their distinct users. An item has no more users than
// events, so byUsers starts with a few leaders by count. It looks further only if the last of those has
// at least as many events as the list's last item has users.
func (l *lister) byUsers(ctx context.Context) ([]bucket.Total, error) {
	k := l.request.K
	few := min(4*k+32, usersCandidates)
	ranking, err := l.rank(ctx, nil, few)
	if err != nil {
		return nil, err
	}
	list, settled, err := l.mostUsers(ctx, ranking.Totals)
	if err != nil || settled || len(ranking.Totals) < few {
		return list, err
	}
	if ranking, err = l.merge(ctx, nil, usersCandidates); err != nil {
		return nil, err
	}
	list, _, err = l.mostUsers(ctx, ranking.Totals)
	return list, err
}

// mostUsers returns the candidates that have the most users. The candidates must be in order of count.
// settled says that no item with a lower count than theirs could belong in the list.
func (l *lister) mostUsers(ctx context.Context, candidates []bucket.Total) (list []bucket.Total, settled bool, err error) {
	k := l.request.K
	for batch := range slices.Chunk(candidates, 512) {
		descriptions, err := l.describe(ctx, batch)
		if err != nil {
			return nil, false, err
		}
		for i, total := range batch {
			if total.Score = float64(distinctUsers(&descriptions[i], total)); total.Score > 0 {
				list = append(list, total)
			}
		}
		slices.SortFunc(list, bucket.Compare)
		if list = list[:min(k, len(list))]; len(list) == k && float64(batch[len(batch)-1].Lower) < list[k-1].Score {
			return list, true, nil
		}
	}
	return list, false, nil
}

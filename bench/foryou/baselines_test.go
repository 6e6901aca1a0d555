package foryou

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"
)

var halfLives = []time.Duration{30 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour, 24 * time.Hour, 48 * time.Hour}

// byScore gives each user the highest items that the user has not shared yet.
func (s split) byScore(scores map[string]float64) float64 {
	order := slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	return s.hitRate(func(user string) (list []string) {
		for i := 0; i < len(order) && len(list) < listed; i++ {
			if !s.shared[user][order[i]] {
				list = append(list, order[i])
			}
		}
		return list
	})
}

// newest orders items by their first share.
func (s split) newest() float64 {
	scores := map[string]float64{}
	for _, share := range slices.Backward(s.past) {
		scores[share.item] = -share.age.Seconds()
	}
	return s.byScore(scores)
}

// popularity orders items by their shares, each halved for every halfLife of its age.
func (s split) popularity(halfLife time.Duration) float64 {
	scores := map[string]float64{}
	for _, share := range s.past {
		scores[share.item] += math.Exp2(-share.age.Seconds() / halfLife.Seconds())
	}
	return s.byScore(scores)
}

func (s split) bestHalfLife() time.Duration {
	return slices.MaxFunc(halfLives, func(a, b time.Duration) int { return cmp.Compare(s.popularity(a), s.popularity(b)) })
}

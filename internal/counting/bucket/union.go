package bucket

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/trendline/trendline/internal/counting/record"
)

// UnionLimit is the most members that one union may copy or look up. Past that, copying
// the whole buckets once, and keeping the copies, costs Redis less.
const UnionLimit = 1 << 18

// A blocklist of up to hiddenSent items is sent to the script whole. Of a longer one, the script
// gets only the items that have turned up in the list, which is made up to hiddenRounds times.
const (
	hiddenSent   = 512
	hiddenRounds = 4
)

// UnionWork estimates how many members a union of the first k items copies or looks up.
func UnionWork(heads []Head, k int) (work int) {
	depth, members := k*3/2+8, 0
	for _, head := range heads {
		work, members = work+min(head.Size, depth), members+head.Size
	}
	return work + min(depth, members)*len(heads)
}

// Union returns the first k items of some buckets of one series, ranked inside Redis, leaving out the
// hidden items. weights is as for Merge. Union also returns the marks that each bucket had. It fails if
// the work would pass UnionLimit, as it can when no items lead by much.
func (s *Store) Union(ctx context.Context, ids []ID, weights []float64, k int, hidden map[string]bool) (Ranking, []record.Positions, error) {
	if len(hidden) <= hiddenSent {
		return s.union(ctx, ids, weights, k, slices.Collect(maps.Keys(hidden)))
	}
	var met []string
	// meets adds a list's hidden items to met, and reports whether it had any.
	meets := func(ranking Ranking) bool {
		before := len(met)
		for _, total := range ranking.Totals {
			if hidden[total.Item] {
				met = append(met, total.Item)
			}
		}
		return len(met) > before
	}
	for range hiddenRounds {
		// One more shows whether a hidden item would have been the first one left out.
		ranking, _, err := s.union(ctx, ids, weights, k+1, met)
		if err != nil {
			return Ranking{}, nil, err
		}
		if meets(ranking) {
			continue
		}
		// A flush between the two unions can bring another hidden item to the top.
		if ranking, marks, err := s.union(ctx, ids, weights, k, met); err != nil || !meets(ranking) {
			return ranking, marks, err
		}
	}
	return Ranking{}, nil, errors.New("too many of the leading items are hidden")
}

func (s *Store) union(ctx context.Context, ids []ID, weights []float64, k int, hidden []string) (Ranking, []record.Positions, error) {
	category, run := ids[0].Category(), rand.Text()
	keys := []string{s.scratchKey(category, run+":scored"), s.scratchKey(category, run+":union"), s.scratchKey(category, run+":list")}
	for i, id := range ids {
		keys = append(append(keys, s.keys(id)...), s.scratchKey(category, strconv.Itoa(i)))
	}
	options, err := json.Marshal(struct {
		K       int       `json:"k"`
		Limit   int       `json:"limit"`
		Weights []float64 `json:"weights,omitempty"`
	}{k, UnionLimit, weights})
	args := []any{options}
	for _, item := range hidden {
		args = append(args, item)
	}
	// The script answers "more" until the list is done. It starts again if Redis evicts its scratch
	// keys, so the number of calls needs a bound.
	var reply any = "more"
	for calls := 0; reply == "more" && err == nil && calls < 64; calls++ {
		reply, err = s.run(ctx, rankScript, keys, args...).Result()
	}
	if err != nil {
		return Ranking{}, nil, err
	}
	return parseRanking(list(reply), len(ids))
}

func parseRanking(reply []any, buckets int) (Ranking, []record.Positions, error) {
	if len(reply) != 4 || len(list(reply[2])) != buckets {
		return Ranking{}, nil, unexpected(reply)
	}
	ranking := Ranking{Exact: reply[0] == int64(1), Unlisted: parseCount(texts(reply[1:2])[0])}
	for _, row := range list(reply[3]) {
		fields := texts(row)
		if len(fields) != 4 {
			return Ranking{}, nil, unexpected(row)
		}
		score, _ := strconv.ParseFloat(fields[1], 64)
		ranking.Totals = append(ranking.Totals, Total{fields[0], score, parseCount(fields[2]), parseCount(fields[3])})
	}
	marks := make([]record.Positions, buckets)
	for i, text := range texts(reply[2]) {
		marks[i] = record.ParsePositions(text)
	}
	return ranking, marks, nil
}

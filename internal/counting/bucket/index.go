package bucket

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/counting/record"
)

// indexLife is how many minutes a scope stays in the index after one of its hour buckets was last
// indexed.
const indexLife = HoursKept + Hour + 3*Skew

// Index adds the categories and scopes of some buckets to the index in Redis, through which buckets are
// found without a scan of the keys.
func (s *Store) Index(ctx context.Context, ids []ID) error {
	expiry := float64(MinuteOf(s.config.Now()) + indexLife)
	_, err := s.pipeline(ctx, s.rdb.Pipeline, func(ctx context.Context, pipe redis.Pipeliner) {
		scopes := map[string][]redis.Z{}
		for _, id := range ids {
			category, scope := record.SplitSeries(id.Series)
			if members := scopes[category]; scope != "" {
				scopes[category] = append(members, redis.Z{Score: expiry, Member: scope})
			} else {
				scopes[category] = members
			}
		}
		for category, members := range scopes {
			if pipe.SAdd(ctx, s.CategoriesKey(), category); len(members) > 0 {
				pipe.ZAdd(ctx, s.scopesKey(category), members...)
				pipe.ZRemRangeByScore(ctx, s.scopesKey(category), "-inf", strconv.FormatFloat(expiry-indexLife, 'f', 0, 64))
				pipe.Expire(ctx, s.scopesKey(category), indexLife*time.Minute)
			}
		}
	})
	return err
}

// Categories lists the categories in the index.
func (s *Store) Categories(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return s.rdb.SMembers(ctx, s.CategoriesKey()).Result()
}

// SeriesOf lists the series of a category: first the category itself, and then its scopes in the index.
func (s *Store) SeriesOf(ctx context.Context, category string) ([]string, error) {
	return s.seriesFrom(ctx, category, 0)
}

// seriesFrom is SeriesOf for the scopes that stay in the index at least until a minute.
func (s *Store) seriesFrom(ctx context.Context, category string, expiry int64) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	scopes, err := s.rdb.ZRangeArgs(ctx, redis.ZRangeArgs{Key: s.scopesKey(category), Start: expiry, Stop: "+inf", ByScore: true}).Result()
	series := []string{category}
	for _, scope := range scopes {
		series = append(series, record.Series(category, scope))
	}
	return series, err
}

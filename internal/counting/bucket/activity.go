package bucket

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/counting/record"
)

// activityLife is how long Redis remembers that a series was flushed.
const activityLife = time.Hour

// Watch has Add note which series of some categories it changes, for Flushed. It replaces the
// list of the last call. Other categories' flushes cost nothing more.
func (s *Store) Watch(categories []string) { s.watched.Store(&categories) }

// noteActivity queues the commands that record some flushes of one category, if that is watched. They
// follow the flushes, so whoever sees the note sees the counts. The time is that of package time.
func (s *Store) noteActivity(ctx context.Context, pipe redis.Pipeliner, flushes []Flush) {
	watched := s.watched.Load()
	if watched == nil || len(flushes) == 0 || !slices.Contains(*watched, flushes[0].Category()) {
		return
	}
	key, now := s.activityKey(flushes[0].Category()), time.Now()
	members := make([]redis.Z, len(flushes))
	for i, f := range flushes {
		members[i] = redis.Z{Score: float64(now.UnixMicro()), Member: f.Series}
	}
	pipe.ZAdd(ctx, key, members...)
	pipe.ZRemRangeByScore(ctx, key, "-inf", strconv.FormatInt(now.Add(-activityLife).UnixMicro(), 10))
	pipe.Expire(ctx, key, activityLife)
}

// Flushed returns the series of a watched category that have been flushed since a time, each
// with a stamp that changes with every flush.
func (s *Store) Flushed(ctx context.Context, category string, since time.Time) (map[string]float64, error) {
	return s.scoredFrom(ctx, s.activityKey(category), since.UnixMicro())
}

// RecentSeries lists a category itself, and those of its scopes that may have counts from a minute on.
func (s *Store) RecentSeries(ctx context.Context, category string, minute int64) ([]string, error) {
	scopes, err := s.scoredFrom(ctx, s.scopesKey(category), Floor(minute, Hour)-2*Skew+indexLife)
	series := []string{category}
	for scope := range scopes {
		series = append(series, record.Series(category, scope))
	}
	return series, err
}

// scoredFrom returns the members of a sorted set that have at least a score.
func (s *Store) scoredFrom(ctx context.Context, key string, least int64) (map[string]float64, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	members, err := s.rdb.ZRangeArgsWithScores(ctx, redis.ZRangeArgs{Key: key, Start: least, Stop: "+inf", ByScore: true}).Result()
	scores := make(map[string]float64, len(members))
	for _, z := range members {
		scores[z.Member.(string)] = z.Score
	}
	return scores, err
}

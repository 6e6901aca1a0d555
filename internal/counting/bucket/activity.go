package bucket

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// activityLife is how long Redis remembers that a series was flushed.
const activityLife = time.Hour

// Watch makes Add record which series of the given categories it changes, so that Flushed can list
// them. It replaces the categories of the last call. A flush of any other category does no extra work.
func (s *Store) Watch(categories []string) { s.watched.Store(&categories) }

// noteActivity queues the commands that record some flushes of one category, if the category is
// watched. The commands follow the flushes, so a reader that sees the activity also sees the counts.
// They use the real clock, and not Config.Now.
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
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	members, err := s.rdb.ZRangeArgsWithScores(ctx, redis.ZRangeArgs{Key: s.activityKey(category), Start: since.UnixMicro(), Stop: "+inf", ByScore: true}).Result()
	stamps := make(map[string]float64, len(members))
	for _, z := range members {
		stamps[z.Member.(string)] = z.Score
	}
	return stamps, err
}

// RecentSeries is SeriesOf without the scopes that can have no counts from a minute on.
func (s *Store) RecentSeries(ctx context.Context, category string, minute int64) ([]string, error) {
	return s.seriesFrom(ctx, category, Floor(minute, Hour)-2*Skew+indexLife)
}

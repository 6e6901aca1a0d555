package bucket

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// canaryLife is how long an instance's canaries outlive its last check.
const canaryLife = 10 * time.Minute

// SwapCanaries writes the number of an instance's latest check to its canary in each category, and
// returns the numbers that the canaries held before, or 0.
//
// A canary is a key whose only purpose is to show a loss of data. It shares a Cluster slot with the
// category's buckets, so a Redis node that is emptied or rolled back loses both. One command therefore
// checks a whole category.
func (s *Store) SwapCanaries(ctx context.Context, instance string, categories []string, check int64) ([]int64, error) {
	replies, err := s.pipeline(ctx, s.rdb.Pipeline, func(ctx context.Context, pipe redis.Pipeliner) {
		for _, category := range categories {
			pipe.SetArgs(ctx, s.canaryKey(category, instance), check, redis.SetArgs{Get: true, TTL: canaryLife})
		}
	})
	previous := make([]int64, len(replies))
	for i, reply := range replies {
		previous[i] = parseCount(reply.(*redis.StatusCmd).Val())
	}
	return previous, err
}

// AnnounceRebuild tells the readers of all instances that any bucket may lack counts. The announcement
// expires after life, and a life of 0 withdraws it.
func (s *Store) AnnounceRebuild(ctx context.Context, life time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if life == 0 {
		return s.rdb.Del(ctx, s.rebuildingKey()).Err()
	}
	return s.rdb.Set(ctx, s.rebuildingKey(), 1, life).Err()
}

// RebuildAnnounced reports whether any instance's AnnounceRebuild is in force.
func (s *Store) RebuildAnnounced(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	n, err := s.rdb.Exists(ctx, s.rebuildingKey()).Result()
	return n > 0, err
}

package bucket

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"
)

// Purge deletes the buckets of a category and of its scopes.
func (s *Store) Purge(ctx context.Context, category string) error {
	all, err := s.SeriesOf(ctx, category)
	for _, series := range all {
		if err == nil {
			err = s.Delete(ctx, Readable(series, MinuteOf(s.config.Now())))
		}
	}
	if err != nil {
		return err
	}
	_, err = s.pipeline(ctx, s.rdb.Pipeline, func(ctx context.Context, pipe redis.Pipeliner) {
		pipe.Unlink(ctx, s.scopesKey(category))
		pipe.SRem(ctx, s.CategoriesKey(), category)
	})
	return err
}

// Delete deletes some buckets of one category.
func (s *Store) Delete(ctx context.Context, ids []ID) error {
	_, err := s.pipeline(ctx, s.rdb.Pipeline, func(ctx context.Context, pipe redis.Pipeliner) {
		for chunk := range slices.Chunk(ids, 256) {
			pipe.Unlink(ctx, s.keys(chunk...)...)
		}
	})
	return err
}

package memlog

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/counting/record"
)

// Settings returns the categories' settings: known itself, unless that is nil or out of date.
func (l *Log) Settings(ctx context.Context, known *record.Settings) (*record.Settings, error) {
	// Any program may add to the set of categories, so its size is part of the version.
	pipe := l.rdb.Pipeline()
	size, changed := pipe.SCard(ctx, l.categoriesKey), pipe.HGet(ctx, l.settingsKey(), versionField)
	if _, err := pipe.Exec(ctx); err != nil && !errors.Is(err, redis.Nil) {
		return nil, unavailable(err)
	}
	version, _ := changed.Int64()
	s := &record.Settings{Version: version + size.Val()}
	if known != nil && known.Version == s.Version {
		return known, nil
	}
	names, fields := pipe.SMembers(ctx, l.categoriesKey), pipe.HGetAll(ctx, l.settingsKey())
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, unavailable(err)
	}
	for _, name := range names.Val() {
		c := record.NewCategory(name)
		c.Public = c.Public && fields.Val()[publicField(name)] != "0"
		if scopes := fields.Val()[scopesField(name)]; scopes != "" {
			if err := json.Unmarshal([]byte(scopes), &c.Scopes); err != nil {
				return nil, unavailable(err)
			}
		}
		s.Categories = append(s.Categories, c)
	}
	return s, nil
}

// SetCategory registers a category and changes its settings. It frees the places of
// the scopes whose combination is no longer declared.
func (l *Log) SetCategory(ctx context.Context, name string, change record.CategoryChange, limit int) error {
	if err := l.checkRoom(ctx, []string{name}, limit); err != nil {
		return err
	}
	fields := []any{versionField, rand.Int64()}
	if change.Public != nil {
		fields = append(fields, publicField(name), *change.Public)
	}
	if change.Scopes != nil {
		scopes, _ := json.Marshal(change.Scopes) // Strings always encode.
		fields = append(fields, scopesField(name), scopes)
		held, err := l.rdb.SMembers(ctx, l.placesKey(name)).Result()
		if held = slices.DeleteFunc(held, record.Category{Scopes: change.Scopes}.Declares); len(held) > 0 {
			err = l.rdb.SRem(ctx, l.placesKey(name), held).Err()
		}
		if err != nil {
			return unavailable(err)
		}
	}
	// The settings go first, so that no process sees a new category without them.
	if err := l.rdb.HSet(ctx, l.settingsKey(), fields...).Err(); err != nil {
		return unavailable(err)
	}
	return unavailable(l.rdb.SAdd(ctx, l.categoriesKey, name).Err())
}

// RemoveCategory forgets a category, and marks its removal in this process's log.
func (l *Log) RemoveCategory(ctx context.Context, name string) error {
	_, err := l.rdb.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		pipe.HDel(ctx, l.settingsKey(), scopesField(name), publicField(name))
		pipe.Unlink(ctx, l.placesKey(name))
		pipe.SRem(ctx, l.categoriesKey, name)
		pipe.HSet(ctx, l.settingsKey(), versionField, rand.Int64())
		return nil
	})
	if err != nil {
		return unavailable(err)
	}
	marker := record.Removal(name).Data
	l.mu.Lock()
	defer l.mu.Unlock()
	l.records, l.sealed = append(l.records, marker), true // A Removal is a record by itself.
	l.held, l.backlog = l.held+int64(len(marker)), l.backlog+int64(len(marker))
	return nil
}

// Scopes lists a category's scopes that have a place.
func (l *Log) Scopes(ctx context.Context, category string) ([]string, error) {
	scopes, err := l.rdb.SMembers(ctx, l.placesKey(category)).Result()
	return scopes, unavailable(err)
}

// AdmitScopes gives places to as many of a category's scopes as the limit allows, in
// order. Callers that do so at once can pass the limit.
func (l *Log) AdmitScopes(ctx context.Context, _ *sql.Tx, category string, scopes []string, limit int) (a record.Admission, err error) {
	key, pipe := l.placesKey(category), l.rdb.Pipeline()
	size, held := pipe.SCard(ctx, key), pipe.SMIsMember(ctx, key, scopes)
	if _, err := pipe.Exec(ctx); err != nil {
		return a, unavailable(err)
	}
	taken := int(size.Val())
	for i, scope := range scopes {
		if held.Val()[i] {
			a.Held = append(a.Held, scope)
		} else if taken < limit {
			a.Added, taken = append(a.Added, scope), taken+1
		}
	}
	if a.Full = taken >= limit; a.Full {
		a.Held, err = l.rdb.SMembers(ctx, key).Result()
	}
	if err == nil && len(a.Added) > 0 {
		err = l.rdb.SAdd(ctx, key, a.Added).Err()
	}
	return a, unavailable(err)
}

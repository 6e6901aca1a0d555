package memlog

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
)

func unavailable(err error) error { return fault.Unavailable.Cover(err, "Redis is unavailable") }

// Admit registers the categories. Processes that do so at once can pass the limit by a few.
func (l *Log) Admit(ctx context.Context, a record.Append) (record.Receipt, error) {
	if a.Key != "" || a.Cursor != "" {
		return record.Receipt{}, errNoLog
	}
	if len(a.Categories) == 0 {
		return record.Receipt{Events: a.Events}, nil
	}
	err := l.checkRoom(ctx, a.Categories, a.MaxCategories)
	if err == nil {
		err = unavailable(l.rdb.SAdd(ctx, l.categoriesKey, a.Categories).Err())
	}
	return record.Receipt{Events: a.Events}, err
}

func (l *Log) checkRoom(ctx context.Context, names []string, limit int) error {
	known, err := l.Categories(ctx)
	for _, name := range names {
		if err == nil {
			err, known = record.CheckRoom(known, name, limit), append(known, name)
		}
	}
	return err
}

// Categories lists the categories that have been registered.
func (l *Log) Categories(ctx context.Context) ([]string, error) {
	names, err := l.rdb.SMembers(ctx, l.categoriesKey).Result()
	return names, unavailable(err)
}

// SetBlocked adds an item to the blocklist, or removes it.
func (l *Log) SetBlocked(ctx context.Context, category, item string, blocked bool) error {
	change := l.rdb.SRem
	if blocked {
		if l.rdb.SCard(ctx, l.blocklistKey()).Val() >= record.MaxBlocked {
			return record.ErrBlocklistFull
		}
		change = l.rdb.SAdd
	}
	if err := change(ctx, l.blocklistKey(), category+":"+item).Err(); err != nil {
		return unavailable(err)
	}
	return unavailable(l.rdb.Set(ctx, l.blocklistVersionKey(), rand.Int64(), 0).Err())
}

// Blocklist returns the blocklist: known itself, unless that is nil or out of date.
func (l *Log) Blocklist(ctx context.Context, known *record.Blocklist) (*record.Blocklist, error) {
	version, err := l.rdb.Get(ctx, l.blocklistVersionKey()).Int64()
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, unavailable(err)
	}
	if known != nil && known.Version == version {
		return known, nil
	}
	members, err := l.rdb.SMembers(ctx, l.blocklistKey()).Result()
	list := &record.Blocklist{Version: version}
	for _, member := range members {
		category, item, _ := strings.Cut(member, ":")
		list.Add(category, item)
		// A name such as "tweet:link" has a colon of its own. The member could then also be an item
		// of a category "tweet", so both are blocked.
		if second, rest, found := strings.Cut(item, ":"); found && slices.Contains(record.Builtin, category+":"+second) {
			list.Add(category+":"+second, rest)
		}
	}
	return list, unavailable(err)
}

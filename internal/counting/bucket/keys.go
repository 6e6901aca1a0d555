package bucket

import (
	"strconv"

	"github.com/trendline/trendline/internal/counting/record"
)

// categoryKey starts every key of a category and of its scopes. The braces make a hash tag, which puts
// all these keys in one Cluster slot. No category's name holds a brace.
func (s *Store) categoryKey(category string) string { return s.config.Prefix + ":{" + category + "}:" }

// countsKey is a sorted set of at most the bucket's capacity. It lives for ID.Life.
func (s *Store) countsKey(id ID) string {
	category, scope := record.SplitSeries(id.Series)
	if scope != "" {
		scope += ":"
	}
	kind := "m:"
	if id.Span == Hour {
		kind = "h:"
	}
	return s.categoryKey(category) + scope + kind + strconv.FormatInt(id.Start*60, 10)
}

// metaKey is a hash of the bucket's metadata: the fields of its Head, fields for each writer, the
// offset of each member that has one, and the notes. It lives for ID.Life.
func (s *Store) metaKey(id ID) string { return s.countsKey(id) + ":meta" }

// scratchKey is a key that topk_rank works in. It lives for ten seconds at most.
func (s *Store) scratchKey(category, name string) string {
	return s.categoryKey(category) + "scratch:" + name
}

// scopesKey is a sorted set of the category's scopes that have buckets, each scored by
// the minute at which its last one expires. It lives as long as that one.
func (s *Store) scopesKey(category string) string { return s.categoryKey(category) + "scopes" }

// activityKey is a sorted set of a watched category's series, each scored by the Unix microsecond of its
// last flush. A member lives for activityLife.
func (s *Store) activityKey(category string) string { return s.categoryKey(category) + "active" }

// canaryKey is a string with the number of an instance's latest check. It lives for canaryLife.
func (s *Store) canaryKey(category, instance string) string {
	return s.categoryKey(category) + "canary:" + instance
}

// CategoriesKey is a set of the categories that have had buckets. The limit on categories bounds its
// size. It never expires.
func (s *Store) CategoriesKey() string { return s.config.Prefix + ":topk:categories" }

// rebuildingKey is a string that exists while some instance counts the log again after a
// loss. It expires unless that instance keeps renewing it.
func (s *Store) rebuildingKey() string { return s.config.Prefix + ":topk:rebuilding" }

func (s *Store) keys(ids ...ID) []string {
	keys := make([]string, 0, 2*len(ids))
	for _, id := range ids {
		counts := s.countsKey(id)
		keys = append(keys, counts, counts+":meta")
	}
	return keys
}

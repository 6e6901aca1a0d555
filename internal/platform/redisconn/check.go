package redisconn

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

const oldestMajor = 7

// check refuses a Redis that cannot work, and warns of one that will work badly.
func (c *Conn) check(ctx context.Context) error {
	err := c.Client.Ping(ctx).Err()
	if redis.IsAuthError(err) || redis.IsPermissionError(err) {
		return fmt.Errorf("check the user and password in the Redis URL: %w", err)
	}
	if err != nil {
		c.log.Warn("Redis does not answer; starting without it. If this lasts, check TRENDLINE_REDIS_URL", "error", err)
		return nil
	}
	warning, err := judge(c.Client.Info(ctx).Val())
	if warning != "" {
		c.log.Warn(warning)
	}
	return err
}

// judge reads a reply to INFO. Hosted services leave fields out, which is no fault.
func judge(info string) (warning string, err error) {
	version := field(info, "redis_version")
	major, _, _ := strings.Cut(version, ".")
	if n, parseErr := strconv.Atoi(major); parseErr == nil && n < oldestMajor {
		return "", fmt.Errorf("this is Redis %s: upgrade to Redis %d.0 or later, or to Valkey", version, oldestMajor)
	}
	if policy := field(info, "maxmemory_policy"); policy != "" && policy != "noeviction" && field(info, "maxmemory") != "0" {
		warning = "Redis evicts keys (maxmemory-policy " + policy + "). Answers stay right, but each evicted key is rebuilt from SQL; " +
			"give it enough memory, or set noeviction"
	}
	return warning, nil
}

func field(info, name string) string {
	_, rest, _ := strings.Cut(info, "\n"+name+":")
	value, _, _ := strings.Cut(rest, "\r")
	return value
}

// Health reports whether every master answers, and the memory that they use.
func (c *Conn) Health(ctx context.Context) (up bool, usedBytes int64) {
	var total atomic.Int64
	ask := func(ctx context.Context, node *redis.Client) error {
		used, _ := strconv.ParseInt(field(node.Info(ctx, "memory").Val(), "used_memory"), 10, 64)
		total.Add(used)
		return node.Ping(ctx).Err()
	}
	switch client := c.Client.(type) {
	case *redis.ClusterClient:
		up = client.ForEachMaster(ctx, ask) == nil
	case *redis.Client:
		up = ask(ctx, client) == nil
	}
	return up, total.Load()
}

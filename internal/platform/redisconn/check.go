package redisconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

const oldestMajor = 7

// check refuses a Redis that cannot work, and warns of one that will work badly.
func (c *Conn) check(ctx context.Context) error {
	err := c.eachMaster(ctx, c.checkRights)
	if errors.Is(err, errRefused) {
		return err
	}
	if denied(err) { // A cluster's client asks for the masters before anything else.
		return fmt.Errorf("%w: check the user and password in the Redis URL, and the right +cluster|slots: %w", errRefused, err)
	}
	if err != nil {
		c.log.Warn("Redis does not answer; starting without it. If this lasts, check TRENDLINE_REDIS_URL", "error", err)
		return nil
	}
	info := c.Client.Info(ctx).Val()
	if err := checkVersion(cmp.Or(infoField(info, "redis_version"), helloField(ctx, c.Client, "version"))); err != nil {
		return err
	}
	if policy := infoField(info, "maxmemory_policy"); policy != "" && policy != "noeviction" && infoField(info, "maxmemory") != "0" {
		c.log.Warn("Redis evicts keys (maxmemory-policy " + policy + "). Answers stay right, but each evicted key is rebuilt from SQL; " +
			"give it enough memory, or set noeviction")
	}
	return nil
}

// checkVersion passes a version that does not parse, since hosted services leave it out.
func checkVersion(version string) error {
	major, _, _ := strings.Cut(version, ".")
	if n, err := strconv.Atoi(major); err == nil && n < oldestMajor {
		return fmt.Errorf("this is Redis %s: upgrade to Redis %d.0 or later, or to Valkey", version, oldestMajor)
	}
	return nil
}

// infoField returns the value of a field in the reply to INFO, or "".
func infoField(info, name string) string {
	_, rest, _ := strings.Cut(info, "\n"+name+":")
	value, _, _ := strings.Cut(rest, "\r")
	return value
}

// helloField returns a field of the reply to HELLO, which unlike INFO no ACL can deny.
func helloField(ctx context.Context, client redis.UniversalClient, name string) string {
	reply := redis.NewMapStringInterfaceCmd(ctx, "hello")
	_ = client.Process(ctx, reply) // The field is then empty.
	value, _ := reply.Val()[name].(string)
	return value
}

// inCluster reports whether a single node's client has reached a node of a cluster.
func inCluster(ctx context.Context, client redis.UniversalClient) bool {
	return helloField(ctx, client, "mode") == "cluster" || infoField(client.Info(ctx, "cluster").Val(), "cluster_enabled") == "1"
}

func (c *Conn) eachMaster(ctx context.Context, fn func(context.Context, *redis.Client) error) error {
	if cluster, ok := c.Client.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, fn)
	}
	return fn(ctx, c.Client.(*redis.Client))
}

// Health returns the memory that the masters use, which is 0 without the right to INFO,
// and why one of them cannot be used, or nil.
func (c *Conn) Health(ctx context.Context) (usedBytes int64, err error) {
	var total atomic.Int64
	err = c.eachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
		used, _ := strconv.ParseInt(infoField(node.Info(ctx, "memory").Val(), "used_memory"), 10, 64)
		total.Add(used)
		if !c.clustered && helloField(ctx, node, "mode") == "cluster" {
			return errors.New("this Redis is a cluster that was down at the start: restart, or name a second node with addr= in the URL")
		}
		return c.checkRights(ctx, node)
	})
	return total.Load(), err
}

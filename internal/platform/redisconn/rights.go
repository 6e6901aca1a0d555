package redisconn

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"
)

//go:embed rights.lua
var rightsScript string

// neededCalls has each command that the server and its scripts send, with enough arguments
// for Redis to find the keys. A subcommand is written as in an ACL rule.
var neededCalls = []string{
	"eval s 0", "evalsha s 0", "script|load s", "multi", "exec", "ping", "time", "scan 0",
	"del KEY", "exists KEY", "expire KEY 1", "pexpire KEY 1", "unlink KEY",
	"get KEY", "getex KEY", "set KEY v",
	"hdel KEY f", "hget KEY f", "hgetall KEY", "hkeys KEY", "hmget KEY f", "hset KEY f v", "hstrlen KEY f",
	"lindex KEY 0", "linsert KEY before v v", "llen KEY", "lrange KEY 0 0", "lrem KEY 0 v", "lset KEY 0 v", "ltrim KEY 0 0",
	"rpush KEY v", "rpushx KEY v",
	"sadd KEY m", "smembers KEY", "srem KEY m",
	"zadd KEY 0 m", "zcard KEY", "zcount KEY 0 0", "zincrby KEY 0 m", "zmscore KEY m", "zpopmax KEY", "zpopmin KEY",
	"zrange KEY 0 0", "zrangestore KEY KEY 0 0", "zrem KEY m", "zremrangebyrank KEY 0 0", "zremrangebyscore KEY 0 0",
	"zscore KEY m", "zunionstore KEY 1 KEY",
}

// keyFamilies has an example, without the prefix, of each family of keys: counts, timelines and rate limits.
var keyFamilies = []string{":topk:categories", ":{hashtag}:scopes", ":home:workers", ":rate:caller"}

// errRefused starts the error of a node that answers, but denies us a right that we need.
var errRefused = errors.New("the Redis user is refused")

// denied reports whether err is Redis's refusal of a user, a command or a key,
// also from inside a script.
func denied(err error) bool {
	var reply redis.Error
	if !errors.As(err, &reply) {
		return false
	}
	text := reply.Error()
	return redis.IsAuthError(err) || redis.IsPermissionError(err) ||
		strings.Contains(text, "ACL failure in script") || strings.Contains(text, "The user executing the script") // as Redis 7.0 puts it
}

// checkRights returns an errRefused that names what the node denies us, or the error of
// a node that does not answer. A server that cannot tell a user's rights passes.
func (c *Conn) checkRights(ctx context.Context, node *redis.Client) error {
	if err := node.Ping(ctx).Err(); denied(err) {
		return fmt.Errorf("%w: check the user and password in the Redis URL, and the right +ping: %w", errRefused, err)
	} else if err != nil {
		return err
	}
	needed := neededCalls
	if c.clustered {
		needed = append([]string{"cluster|slots"}, neededCalls...)
	}
	var keys []string
	for _, family := range keyFamilies {
		keys = append(keys, c.prefix+family)
	}
	var words [][]string
	for _, call := range needed {
		words = append(words, strings.Fields(strings.Replace(call, "|", " ", 1)))
	}
	keysJSON, _ := json.Marshal(keys) // Strings always encode.
	callsJSON, _ := json.Marshal(words)
	reply, err := node.Eval(ctx, rightsScript, nil, keysJSON, callsJSON).Slice()
	switch {
	case denied(err):
		return missingRightsError("+@scripting")
	case unanswered(err):
		return err
	case len(reply) != 2:
		return nil
	}
	var missing []string
	deniedCalls, _ := reply[0].([]any)
	for _, position := range deniedCalls {
		missing = append(missing, "+"+strings.Fields(needed[position.(int64)-1])[0])
	}
	if deniedKeys, _ := reply[1].([]any); len(deniedKeys) > 0 {
		missing = append(missing, "~"+c.prefix+":*")
	}
	if len(missing) > 0 {
		return missingRightsError(strings.Join(missing, " "))
	}
	return nil
}

func missingRightsError(rights string) error {
	return fmt.Errorf("%w: it lacks the ACL rights %s (docs/redis.md has the whole rule)", errRefused, rights)
}

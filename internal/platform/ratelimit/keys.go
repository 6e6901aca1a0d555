package ratelimit

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// prefixed puts our prefix before redis_rate's keys, which it has no option for.
type prefixed struct {
	redis.UniversalClient
	prefix string
}

// key is PREFIX:rate:NAME, a string with one time in it. There is one for each
// recent caller, and it expires when the allowance is whole again.
func (p prefixed) key(keys []string) []string { return []string{p.prefix + ":" + keys[0]} }

func (p prefixed) Eval(ctx context.Context, script string, keys []string, args ...any) *redis.Cmd {
	return p.UniversalClient.Eval(ctx, script, p.key(keys), args...)
}

func (p prefixed) EvalSha(ctx context.Context, sha string, keys []string, args ...any) *redis.Cmd {
	return p.UniversalClient.EvalSha(ctx, sha, p.key(keys), args...)
}

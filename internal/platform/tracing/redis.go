package tracing

import (
	"context"
	"errors"
	"strings"

	"github.com/redis/go-redis/v9"
)

// RedisHook makes a step of each command and each pipeline.
type RedisHook struct{}

// DialHook implements redis.Hook. A dial is part of its command's step.
func (RedisHook) DialHook(next redis.DialHook) redis.DialHook { return next }

// ProcessHook implements redis.Hook.
func (RedisHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		step := startCall(ctx, Redis, "redis", func() string { return strings.ToUpper(cmd.Name()) })
		err := next(ctx, cmd)
		step.End(redisFailure(err))
		return err
	}
}

// ProcessPipelineHook implements redis.Hook.
func (RedisHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		if len(cmds) > 0 && cmds[0].Name() == "client" { // A new connection introduces itself, which older servers refuse.
			return next(ctx, cmds)
		}
		step := startCall(ctx, Redis, "redis", func() string { return "PIPELINE" })
		err := next(ctx, cmds)
		step.End(redisFailure(err))
		return err
	}
}

// redisFailure leaves out the errors that are ordinary answers: no such key, and a script that has yet to be sent.
func redisFailure(err error) error {
	if err == nil || errors.Is(err, redis.Nil) || redis.HasErrorPrefix(err, "NOSCRIPT") {
		return nil
	}
	return err
}

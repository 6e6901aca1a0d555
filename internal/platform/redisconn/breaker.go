package redisconn

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/internal/platform/tracing"
)

const (
	probeTimeout = time.Second
	probeEvery   = 100 * time.Millisecond
	// refusedProbeEvery is longer, since each such probe makes entries in Redis's ACL log.
	refusedProbeEvery = time.Second
)

var errDown = errors.New("this Redis node is down")

// breaker is the circuit breaker of one node. It fails the node's commands at once while the node does not
// answer PING, or denies a right that the server needs. A denied right must stop all commands, because Redis
// does not undo a script that it stops halfway.
//
// A failed command does not open the breaker by itself, but starts a probe that decides. One lost reply, or
// one caller's short deadline, is no reason to fail everyone's commands.
type breaker struct {
	conn    *Conn
	node    *redis.Client
	probing atomic.Bool
	cause   atomic.Pointer[error] // why the breaker is open; nil, or a nil error, while it is closed
}

type probeKey struct{}

func (c *Conn) addHooks(node *redis.Client) *redis.Client {
	node.AddHook(tracing.RedisHook{})
	node.AddHook(&breaker{conn: c, node: node})
	return node
}

func (b *breaker) DialHook(next redis.DialHook) redis.DialHook { return next }

func (b *breaker) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if err := b.openCause(ctx); err != nil {
			return err
		}
		return b.probeAfter(next(ctx, cmd))
	}
}

func (b *breaker) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		if err := b.openCause(ctx); err != nil {
			for _, cmd := range cmds {
				cmd.SetErr(err)
			}
			return err
		}
		return b.probeAfter(next(ctx, cmds))
	}
}

// openCause returns why a command must fail at once, or nil.
func (b *breaker) openCause(ctx context.Context) error {
	if cause := b.cause.Load(); cause != nil && *cause != nil && !Probing(ctx) {
		return *cause
	}
	return nil
}

// probeAfter returns err. If err suggests that the node is down or refuses the user, it first starts the probe,
// unless that is running.
func (b *breaker) probeAfter(err error) error {
	if err != nil && (unanswered(err) || denied(err) || redis.IsExecAbortError(err)) && b.probing.CompareAndSwap(false, true) {
		b.conn.spawn(b.probe)
	}
	return err
}

// unanswered reports whether err could mean that the node is down: it is neither a reply from Redis, nor
// caused by this process.
func unanswered(err error) bool {
	if err == nil {
		return false
	}
	var reply redis.Error
	return !errors.As(err, &reply) && !errors.Is(err, context.Canceled) && !errors.Is(err, redis.ErrClosed)
}

// probe checks the node again and again, and keeps the breaker open until a check passes.
func (b *breaker) probe() {
	defer b.probing.Store(false)
	addr := b.node.Options().Addr
	for {
		ctx, cancel := context.WithTimeout(context.WithValue(b.conn.life, probeKey{}, true), probeTimeout)
		err := b.conn.checkRights(ctx, b.node)
		cancel()
		wait := probeEvery
		switch {
		case errors.Is(err, errRefused):
			if wait = refusedProbeEvery; !errors.Is(b.set(err), errRefused) {
				b.conn.log.Error("Redis refuses us: timelines come from SQL and trends are stale until that is mended", "addr", addr, "error", err)
			}
		case unanswered(err):
			if !errors.Is(b.set(errDown), errDown) {
				b.conn.log.Warn("Redis is down: timelines come from SQL and trends are stale until it returns", "addr", addr, "error", err)
			}
		default:
			if b.set(nil) != nil && err == nil {
				b.conn.log.Info("Redis is back", "addr", addr)
			}
			return
		}
		if !pause.For(b.conn.life, wait) {
			return
		}
	}
}

// set opens the breaker for a cause, or closes it for nil, and returns the cause before.
func (b *breaker) set(cause error) (before error) {
	if errors.Is(cause, errRefused) {
		b.conn.refusals.Store(b, cause)
	} else {
		b.conn.refusals.Delete(b)
	}
	if old := b.cause.Swap(&cause); old != nil {
		return *old
	}
	return nil
}

// Refusal returns why a node has been found to refuse us, or nil. It asks Redis nothing.
func (c *Conn) Refusal() error {
	for _, cause := range c.refusals.Range {
		return cause.(error)
	}
	return nil
}

// Probing reports whether ctx is that of a breaker's probe, which no other hook may refuse.
func Probing(ctx context.Context) bool { return ctx.Value(probeKey{}) != nil }

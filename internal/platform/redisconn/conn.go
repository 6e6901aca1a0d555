package redisconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// Defaults for what the URL leaves out. They are short, since SQL can answer instead.
const (
	dialTimeout = time.Second
	readTimeout = 2 * time.Second
	retries     = 1
	poolSize    = 64
)

// Conn is a Redis client, with the goroutines and the private server, if any, that it owns.
type Conn struct {
	// Client is the client itself, whose type tells a cluster from a single node.
	Client redis.UniversalClient
	// Kind says in a few words what the client talks to.
	Kind string

	prefix    string // starts every key
	clustered bool
	refusals  sync.Map // the cause of each breaker that is open for a refusal

	log     *slog.Logger
	life    context.Context
	end     context.CancelFunc
	mu      sync.Mutex // orders starting a goroutine with Close
	running sync.WaitGroup
}

func newConn(prefix string, log *slog.Logger) *Conn {
	c := &Conn{prefix: prefix, log: log}
	c.life, c.end = context.WithCancel(context.Background())
	return c
}

// Open connects to the Redis that rawURL names, for keys that start with prefix. It fails if that Redis
// refuses the user or is too old. A Redis that is down is not an error, since the server works without it.
func Open(ctx context.Context, rawURL, prefix string, log *slog.Logger) (*Conn, error) {
	u, err := url.Parse(rawURL)
	if err != nil { // The parser's message quotes the password.
		return nil, errors.New("the Redis URL does not parse; write redis://user:password@host:6379, percent-encoding special characters")
	}
	c := newConn(prefix, log)
	switch query := u.Query(); {
	case query.Has("master_name"):
		err = c.sentinel(rawURL)
	case query.Has("addr"):
		err = c.cluster(rawURL)
	default:
		if err = c.single(rawURL); err == nil && inCluster(ctx, c.Client) {
			_ = c.Close()
			c = newConn(prefix, log)
			err = c.cluster(rawURL)
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the Redis URL: %w", err), c.Close())
	}
	if err := c.check(ctx); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Conn) single(rawURL string) error {
	o, err := redis.ParseURL(rawURL)
	if err != nil {
		return err
	}
	o.DialTimeout, o.ReadTimeout = cmp.Or(o.DialTimeout, dialTimeout), cmp.Or(o.ReadTimeout, readTimeout)
	o.MaxRetries, o.PoolSize = cmp.Or(o.MaxRetries, retries), cmp.Or(o.PoolSize, poolSize)
	o.DialerRetries, o.ContextTimeoutEnabled = 1, true
	c.Client, c.Kind = c.addHooks(redis.NewClient(o)), "Redis"
	return nil
}

func (c *Conn) sentinel(rawURL string) error {
	o, err := redis.ParseFailoverURL(rawURL)
	if err != nil {
		return err
	}
	o.DialTimeout, o.ReadTimeout = cmp.Or(o.DialTimeout, dialTimeout), cmp.Or(o.ReadTimeout, readTimeout)
	o.MaxRetries, o.PoolSize = cmp.Or(o.MaxRetries, retries), cmp.Or(o.PoolSize, poolSize)
	o.DialerRetries, o.ContextTimeoutEnabled = 1, true
	c.Client, c.Kind = c.addHooks(redis.NewFailoverClient(o)), "Redis Sentinel"
	return nil
}

func (c *Conn) cluster(rawURL string) error {
	o, err := redis.ParseClusterURL(rawURL)
	if err != nil {
		return err
	}
	o.DialTimeout, o.ReadTimeout = cmp.Or(o.DialTimeout, dialTimeout), cmp.Or(o.ReadTimeout, readTimeout)
	o.MaxRedirects, o.PoolSize = cmp.Or(o.MaxRedirects, 2), cmp.Or(o.PoolSize, poolSize)
	o.DialerRetries, o.ContextTimeoutEnabled = 1, true
	// A dead master sends no MOVED, so only a reload finds its successor.
	o.ClusterStateReloadInterval = time.Second
	client := redis.NewClusterClient(o)
	client.OnNewNode(func(node *redis.Client) { c.addHooks(node) })
	c.Client, c.Kind, c.clustered = client, "Redis Cluster", true
	return nil
}

// spawn runs fn until Close, which waits for it.
func (c *Conn) spawn(fn func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.life.Err() == nil {
		c.running.Go(fn)
	}
}

// Close closes the client, and stops a private server.
func (c *Conn) Close() (err error) {
	c.mu.Lock()
	c.end()
	c.mu.Unlock()
	if c.Client != nil {
		err = c.Client.Close()
	}
	c.running.Wait()
	return err
}

// LogTo sends go-redis's own messages to log at the debug level: it has one for
// each failed dial, where the breaker has one for the outage. It is process-wide.
func LogTo(log *slog.Logger) { redis.SetLogger(debugLog{log}) }

type debugLog struct{ log *slog.Logger }

func (d debugLog) Printf(ctx context.Context, format string, args ...any) {
	d.log.DebugContext(ctx, fmt.Sprintf(format, args...))
}

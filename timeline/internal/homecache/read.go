package homecache

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/scripts/lua"
	"github.com/trendline/trendline/timeline/internal/span"
)

var pageScript = redis.NewScript(lua.Source("timeline_page"))

// Page asks for up to N of a user's cached ids that are older than Before.
type Page struct {
	User   string
	Before int64
	N      int

	// Read sets these. Reachable is false if the shard's node did not answer.
	Timeline
	Reachable bool
}

// Read answers pages, in one round trip to each node.
func (c *Cache) Read(ctx context.Context, pages []*Page) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if unloaded := c.read(ctx, pages, pageScript.EvalSha); len(unloaded) > 0 {
		c.read(ctx, unloaded, pageScript.Eval)
	}
}

// reply gives what Redis said of a timeline, once the pipeline has run: the epoch,
// the mark, the change it was built at, a floor, then ids oldest first. It gives
// nothing if there is no timeline.
type reply func() (fields []string, err error)

// read returns the pages whose node does not have the script.
func (c *Cache) read(ctx context.Context, pages []*Page, eval func(context.Context, redis.Scripter, []string, ...any) *redis.Cmd) (unloaded []*Page) {
	var shards [Shards]*redis.SliceCmd
	timelines, views := make([]reply, len(pages)), make([]*redis.StringCmd, len(pages))
	pipe := c.rdb.Pipeline()
	_, reorders := c.rdb.(*redis.ClusterClient) // It sends a redirected command again, after the others.
	for i, p := range pages {
		shard := ShardOf(p.User)
		if c.down[shard].Load() {
			continue
		}
		views[i] = pipe.GetEx(ctx, c.Keys.View(p.User), lifetime)
		if p.Before == span.Top && !reorders {
			if shards[shard] == nil {
				shards[shard] = pipe.HMGet(ctx, c.Keys.Shard(shard), "epoch", "generation", "mark")
			}
			timelines[i] = c.askNewest(ctx, pipe, shards[shard], p)
			continue
		}
		older := eval(ctx, pipe, []string{c.Keys.Shard(shard), c.Keys.Timeline(p.User)}, p.Before, p.N, lifetimeSeconds)
		timelines[i] = func() ([]string, error) {
			text, err := older.Text()
			return strings.Fields(text), err
		}
	}
	_, _ = pipe.Exec(ctx) // Each command has its own error.
	for i, p := range pages {
		if timelines[i] == nil {
			continue
		}
		fields, err := timelines[i]()
		view, viewErr := views[i].Bytes()
		if redis.HasErrorPrefix(err, "NOSCRIPT") {
			unloaded = append(unloaded, p)
		} else if p.Reachable = c.answered(p.User, err) && c.answered(p.User, viewErr); !p.parse(fields) || !decodeView(view, &p.Timeline) {
			p.Timeline = Timeline{}
		}
	}
	return unloaded
}

// askNewest reads a first page as timeline_page.lua would, but with plain commands, which cost Redis less.
// Their order makes up for the lack of atomicity. The shard's mark is read before the ids, so it never claims
// more than they hold. The timeline's header is read before and after the ids, to notice a rebuild in
// between.
func (c *Cache) askNewest(ctx context.Context, pipe redis.Pipeliner, shard *redis.SliceCmd, p *Page) reply {
	key := c.Keys.Timeline(p.User)
	header := pipe.LIndex(ctx, key, 0)
	newest := pipe.LRange(ctx, key, int64(-1-p.N), -1)
	headerAfter := pipe.LIndex(ctx, key, 0)
	pipe.Expire(ctx, key, lifetime)
	return func() ([]string, error) {
		for _, err := range []error{shard.Err(), header.Err(), newest.Err(), headerAfter.Err()} {
			if err != nil {
				return nil, err
			}
		}
		epoch, _ := shard.Val()[0].(string)
		mark, _ := shard.Val()[2].(string)
		generation, built, _ := strings.Cut(header.Val(), " ")
		ids := newest.Val()
		if generation != shard.Val()[1] || header.Val() != headerAfter.Val() || len(ids) == 0 {
			return nil, nil
		}
		if ids[0] == header.Val() {
			ids = ids[1:]
		}
		return slices.Concat([]string{epoch, mark, built}, ids), nil
	}
}

// parse reports false if the fields of a reply are missing or damaged.
func (p *Page) parse(fields []string) bool {
	if len(fields) < 3 {
		return false
	}
	numbers := make([]int64, len(fields))
	for i, field := range fields {
		var err error
		if numbers[i], err = strconv.ParseInt(field, 10, 64); err != nil {
			return false
		}
	}
	p.Timeline = Timeline{Epoch: numbers[0], Mark: numbers[1], Built: numbers[2], Span: span.Span{Floor: p.Before - 1}}
	if ids := numbers[3:]; len(ids) > 0 {
		p.Span = span.Span{IDs: ids[1:], Floor: ids[0]}
		slices.Reverse(p.IDs)
	}
	return true
}

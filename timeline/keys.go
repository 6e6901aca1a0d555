package timeline

import (
	"strconv"
	"time"

	"github.com/zeebo/xxh3"
)

const (
	// shards is how many hash tags the timelines are spread over. A shard's mark
	// and timelines share a slot, so they are saved, copied and lost together.
	shards = 32
	// timelineLifetime is how long an unread timeline stays cached.
	timelineLifetime = 7 * 24 * time.Hour
)

// shardTags puts shard n in the middle of the nth 32nd of a cluster's slots, so
// that masters with equal ranges get equal shares. Tags h0 to h31 would cluster.
var shardTags = [shards]int{
	145, 17, 35, 22, 138, 257, 48, 262, 144, 16, 34, 23, 139, 256, 49, 263,
	233, 19, 1, 169, 73, 64, 46, 51, 232, 18, 0, 168, 72, 65, 47, 50,
}

// keys names the Redis keys under one prefix.
type keys string

func shardOf(user string) int { return int(xxh3.HashString(user) % shards) }

// shard is a hash of a few short fields that says how far fan-out has got for the
// shard's timelines. It never expires, and losing it voids them.
func (k keys) shard(n int) string { return string(k) + ":home:{h" + strconv.Itoa(shardTags[n]) + "}" }

// timeline is a list of about Options.Length ids, at 10 bytes each. It expires a
// week after it was last read. The user id comes after the hash tag, so no id
// can change the slot.
func (k keys) timeline(user string) string { return k.shard(shardOf(user)) + ":" + user }

// lease is a string that names the instance running fan-out. It expires in seconds.
func (k keys) lease() string { return string(k) + ":home:lease" }

package homecache

import (
	"strconv"
	"time"

	"github.com/zeebo/xxh3"
)

const (
	// Shards is how many hash tags the timelines are spread over.
	Shards = 32
	// lifetime is how long an unread timeline stays cached.
	lifetime = 7 * 24 * time.Hour
)

// shardTags puts shard n in the middle of the nth 32nd of a cluster's slots, so
// that masters with equal ranges get equal shares. Tags h0 to h31 would cluster.
var shardTags = [Shards]int{
	145, 17, 35, 22, 138, 257, 48, 262, 144, 16, 34, 23, 139, 256, 49, 263,
	233, 19, 1, 169, 73, 64, 46, 51, 232, 18, 0, 168, 72, 65, 47, 50,
}

// ShardOf returns the shard of a user's timeline.
func ShardOf(user string) int { return int(xxh3.HashString(user) % Shards) }

// Keys names the Redis keys under one prefix.
type Keys string

// Shard is a hash of a few short fields that says how far fan-out has got for the
// shard's timelines. It never expires, and losing it voids them.
func (k Keys) Shard(n int) string { return string(k) + ":home:{h" + strconv.Itoa(shardTags[n]) + "}" }

// Timeline is a list of about Options.Length ids, at 10 bytes each. It expires a
// week after it was last read. The user id comes after the hash tag, so no id
// can change the slot.
func (k Keys) Timeline(user string) string { return k.Shard(ShardOf(user)) + ":" + user }

// View is a string of 8 bytes for each user followed or hidden, and of the hashtags followed. It expires with the timeline.
func (k Keys) View(user string) string { return k.Shard(ShardOf(user)) + "/" + user }

// Workers is a sorted set of the instances that share fan-out. It expires in seconds.
func (k Keys) Workers() string { return string(k) + ":home:workers" }

package homecache

import (
	"strconv"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
)

func TestShardsSpreadEvenlyOverSlots(t *testing.T) {
	t.Parallel()
	bus := strconv.Itoa(testserver.ReservePort(t))
	node := testserver.StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", bus).Client()
	for n := range Shards {
		slot, err := node.ClusterKeySlot(t.Context(), Keys("tl").Shard(n)).Result()
		if err != nil || int(slot)*Shards/16384 != n {
			t.Errorf("shard %d is in slot %d: %v", n, slot, err)
		}
	}
}

package timeline

import (
	"strconv"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
)

func TestShardsSpreadEvenlyOverSlots(t *testing.T) {
	t.Parallel()
	bus := strconv.Itoa(testserver.ReservePort(t))
	node := testserver.StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", bus).Client()
	for n := range shards {
		slot, err := node.ClusterKeySlot(t.Context(), keys("tl").shard(n)).Result()
		if err != nil || int(slot)*shards/16384 != n {
			t.Errorf("shard %d is in slot %d: %v", n, slot, err)
		}
	}
}

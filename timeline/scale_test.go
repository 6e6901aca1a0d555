//go:build scale

package timeline

import (
	"fmt"
	"slices"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
)

func TestScaleClusterLosesAMaster(t *testing.T) {
	cluster := testserver.StartCluster(t)
	w := &world{t: t, ctx: t.Context(), url: testserver.PostgresURL(t), rdb: cluster.Client(), clock: testserver.NewClock(noon)}
	w = w.another(Options{})
	var readers []string
	for i := range 60 {
		readers = append(readers, fmt.Sprint("{reader}:", i)) // Braces in an id must not pick the slot.
		w.follow(readers[i], "bob")
		w.warm(readers[i])
	}
	want := w.sayMany("bob", "before", 3)
	w.sync()
	for i, node := range cluster.Nodes[:3] {
		if keys := node.Client().Keys(w.ctx, "*reader*").Val(); len(keys) < len(readers)/10 {
			t.Fatalf("master %d has %d of the timelines", i, len(keys))
		}
	}

	cluster.Nodes[0].Kill()
	want = slices.Concat(w.sayMany("bob", "during", 3), want)
	for _, reader := range readers {
		w.wantHome(reader, want...)
	}
	w.sync() // It succeeds once the replica has taken over.
	want = slices.Concat(w.sayMany("bob", "after", 3), want)
	for _, reader := range readers {
		w.warm(reader)
		w.sync()
		w.wantHome(reader, want...)
		w.wantCached(reader, w.home(reader, Query{}).Tweets...)
	}
}

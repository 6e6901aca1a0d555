package program

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

// TestLimitsHoldUnderAMemoryCap sends over 4 GiB, unpacked, to a server that may have 1 GiB.
func TestLimitsHoldUnderAMemoryCap(t *testing.T) {
	testserver.Long(t) // It waits 10 s for the server to hang up on a stalled client.
	t.Parallel()
	in := serve(t, t.TempDir(), nil, "sh", "-c", `ulimit -d 1048576 && exec "$0" serve`, servertest.Binary(t))
	stalled, err := net.Dial("tcp", strings.TrimPrefix(in.url, "http://"))
	must(t, err)
	defer stalled.Close()
	fmt.Fprint(stalled, "GET /healthz HTTP/1.1\r\nHost: local")

	var member bytes.Buffer
	w := gzip.NewWriter(&member)
	_, err = w.Write(bytes.Repeat([]byte(" "), 1<<20))
	must(t, err)
	must(t, w.Close())
	bomb := strings.Repeat(member.String(), 128)
	refused := func(line, body string, want ...int) {
		if status, reply, err := in.call(line, strings.NewReader(body)); !slices.Contains(want, status) {
			t.Errorf("%.60s: got %d %.200s %v, want %v", line, status, reply, err, want)
		}
	}
	var group sync.WaitGroup
	for range 32 {
		group.Go(func() { refused("POST /v1/events", bomb, 413, 503) })
	}
	group.Wait()
	refused("POST /v1/events", bomb, 413)
	refused("POST /v1/import/tweets", bomb, 413)
	refused("POST /v1/tweets", bomb, 413)
	refused("POST /v1/events", `{"x":`+strings.Repeat("[", 30<<20), 422)
	refused("POST /v1/import/follows", strings.Repeat("x\n", 15<<20), 413)
	refused("GET /v1/search?q="+strings.Repeat("a", 64<<10), "", 431)
	refused("GET /v1/search?q="+strings.Repeat("a+", 1000), "", 422)
	refused("GET /v1/tweets?ids="+strings.Repeat("1,", 201), "", 422)

	var distinct strings.Builder
	for i := 0; distinct.Len() < 31<<20; i++ {
		fmt.Fprintf(&distinct, `{"type":"a","item_id":%d,"user_id":%d}`+"\n", i, i)
	}
	in.mainJob()
	in.send("POST /v1/events", distinct.String())
	in.await("/v1/topk?category=a", `"rank":10`)
	in.mainJobShows()

	// The server hangs up on a client that never finishes its headers.
	_, err = io.ReadAll(stalled)
	must(t, err)
}

//go:build scale

package dashboard_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/trendline/trendline/internal/platform/access"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline"
)

// A deployment is two instances behind real nginx, and a third that posts while those are down.
type deployment struct {
	t               *testing.T
	clock           *testserver.Clock
	database, redis string
	addrs           [2]string
	instances       [2]*server.Server
	poster          *server.Server
	nginx           *testserver.ReverseProxy
}

func startDeployment(t *testing.T) *deployment {
	d := &deployment{t: t, clock: testserver.NewClock(time.Now()), database: testserver.SQLiteURL(t), redis: testserver.StartRedis(t).URL()}
	d.poster = d.startAt("127.0.0.1:0")
	testserver.Must(t, d.poster.Timelines.Follow(t.Context(), "otter", "heron"))
	for i := range d.addrs {
		d.addrs[i] = fmt.Sprint("127.0.0.1:", testserver.ReservePort(t))
	}
	d.start()
	d.nginx = testserver.StartNginx(t, d.addrs[0], d.addrs[1])
	return d
}

func (d *deployment) startAt(addr string) *server.Server {
	return servertest.Start(d.t, func(s *config.Settings) {
		s.Addr, s.DatabaseURL, s.RedisURL, s.APIKeys, s.JWTSecret = addr, d.database, d.redis, []string{key}, secret
	}, d.clock)
}

func (d *deployment) start() {
	for i, addr := range d.addrs {
		d.instances[i] = d.startAt(addr)
	}
}

// stop returns once the browser has tried to reconnect, and got 502.
func (d *deployment) stop() {
	before := d.streamsAnswered(502)
	for _, instance := range d.instances {
		testserver.Must(d.t, instance.Close(d.t.Context()))
	}
	d.awaitStreams(502, before+1)
}

func (d *deployment) streamsAnswered(status int) int {
	return strings.Count(d.nginx.Log(), fmt.Sprintf("/home/stream %d ", status))
}

func (d *deployment) awaitStreams(status, n int) {
	d.t.Helper()
	testserver.Eventually(d.t, func() error {
		if d.streamsAnswered(status) < n {
			return fmt.Errorf("fewer than %d streams got %d in:\n%s", n, status, d.nginx.Log())
		}
		return nil
	})
}

func (d *deployment) post(text string) {
	d.clock.Advance(time.Second)
	_, _, err := d.poster.Timelines.Publish(d.t.Context(), timeline.Draft{UserID: "heron", Text: text})
	testserver.Must(d.t, err)
}

func (d *deployment) token() string {
	token, err := access.Sign(secret, "otter", d.clock.Now().Add(time.Hour))
	testserver.Must(d.t, err)
	return token
}

func TestScaleTheDocumentedClientResumesWhenAllInstancesRestart(t *testing.T) {
	t.Parallel()
	d := startDeployment(t)
	home, err := d.poster.Timelines.Home(t.Context(), "otter", timeline.Query{})
	testserver.Must(t, err)
	b := openBrowser(t, d.nginx.URL, 401, 502)
	b.sees("h1", "This server needs a key")
	giveToken := func(script string) { b.until(`(window.nextToken = `+script+`, true)`, true) }
	giveToken(fmt.Sprintf(`() => %q`, d.token()))
	b.until(fmt.Sprintf(`(() => {
		%s
		window.shown = new Set();
		window.stop = followHome(location.origin, "otter", %q, async () => nextToken(), (tweet) => shown.add(tweet.text));
		return true;
	})()`, testserver.CodeBlock(t, "api.md", "new EventSource"), home.PollID), true)
	shows := func(texts ...string) { t.Helper(); b.until(`[...shown]`, texts) }
	d.post("before")
	shows("before")

	d.stop()
	d.post("while down")
	d.clock.Advance(2 * time.Hour)
	d.start()
	d.awaitStreams(401, 1)
	d.post("while expired")
	// The app's own backend fails once, and then gives a fresh token.
	giveToken(fmt.Sprintf(`() => { nextToken = () => %q; throw new Error("no token yet"); }`, d.token()))
	shows("before", "while down", "while expired")
	d.post("after")
	shows("before", "while down", "while expired", "after")

	ended := d.streamsAnswered(200)
	b.until(`(stop(), true)`, true)
	d.awaitStreams(200, ended+1)
	if log := d.nginx.Log(); strings.Contains(log, "access_token") {
		t.Errorf("nginx logged a token:\n%s", log)
	}
}

func TestScaleTheDashboardResumesWhenAllInstancesRestart(t *testing.T) {
	t.Parallel()
	d := startDeployment(t)
	b := openBrowser(t, d.nginx.URL+"/#/timeline?user=otter", 401, 502)
	b.typeInto("#key", key+kb.Enter)
	b.counts(".empty", 1)
	d.post("before")
	b.sees(texts, "before")

	d.stop()
	d.post("while down")
	d.start()
	b.sees(texts, "while down", "before")
	d.post("after")
	b.sees(texts, "after", "while down", "before")
	b.says("Live")
	b.counts(".banner", 0)
}

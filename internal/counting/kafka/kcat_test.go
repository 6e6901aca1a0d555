//go:build scale

package kafka_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/trending"
)

const topic = "trendline-events"

func kcat(t *testing.T, broker, input string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testserver.Program(t, "kcat"), append([]string{"-q", "-b", broker}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("kcat %v: %v", args, err)
	}
	return string(out)
}

// serve starts the real program, and returns its URL and a way to kill it.
func serve(t *testing.T, env []string) (url string, kill func()) {
	process, url := servertest.Serve(t, env)
	return url, func() { process.Stop(syscall.SIGKILL) }
}

func get(url string, into any) error {
	reply, err := http.Get(url)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, reply.Status)
	}
	return json.NewDecoder(reply.Body).Decode(into)
}

func TestScaleKcatAndKilledInstances(t *testing.T) {
	cluster, err := kfake.NewCluster(kfake.SeedTopics(4, topic))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Close)
	broker := cluster.ListenAddrs()[0]
	env := []string{
		"TRENDLINE_KAFKA_BROKERS=" + broker, "TRENDLINE_REDIS_URL=" + testserver.StartRedis(t).URL(),
		"TRENDLINE_DATABASE_URL=" + testserver.PostgresURL(t), "TRENDLINE_ARCHIVE_URL=file://" + t.TempDir(),
	}
	url, _ := serve(t, env)

	reply, err := http.Post(url+"/v1/events", "application/json", strings.NewReader(`{"item_id":"posted","type":"v","timestamp":1773943445}`))
	if err != nil || reply.Body.Close() != nil || reply.StatusCode != http.StatusAccepted {
		t.Fatal(reply, err)
	}
	const record = `posted {"item_id":"posted","type":"v","timestamp":"2026-03-19T18:04:05Z"}`
	if got := kcat(t, broker, "", "-C", "-t", topic, "-c", "1", "-f", "%k %s"); got != record {
		t.Errorf("kcat read %s", got)
	}

	want := map[string]int64{}
	for round := range 2 {
		_, kill := serve(t, env)
		if _, err := cluster.WaitGroupStable(t.Context(), "trendline", 2); err != nil {
			t.Fatal(err)
		}
		var input strings.Builder
		for n := range 50_000 {
			item := fmt.Sprint(n % (10 + round))
			fmt.Fprintf(&input, "%s\t{\"item_id\":%s,\"type\":\"live\"}\n", item, item)
			want[item]++
		}
		// The second instance dies as soon as the records are there to read, and more follow.
		for range 2 {
			kcat(t, broker, input.String(), "-P", "-t", topic, "-K", "\t", "-X", "enable.idempotence=true")
			kill()
		}
		kcat(t, broker, "not an event\n", "-P", "-t", topic)
		testserver.Eventually(t, func() error {
			var top trending.Result
			err := get(url+"/v1/topk?category=live&k=20", &top)
			got := map[string]int64{}
			for _, item := range top.Items {
				got[item.Key] = item.ApproxCount
			}
			if !maps.EqualFunc(got, want, func(got, once int64) bool { return got == 2*once }) {
				return fmt.Errorf("counts are %v, want twice %v: %w", got, want, err)
			}
			return nil
		})
	}

	testserver.Eventually(t, func() error {
		if cluster.TopicInfo(topic+".dead") == nil {
			return fmt.Errorf("no dead letters")
		}
		return nil
	})
	if got := kcat(t, broker, "", "-C", "-t", topic+".dead", "-c", "1", "-f", "%h %s"); !strings.HasPrefix(got, "trendline-reason=line 1: ") || !strings.HasSuffix(got, " not an event") {
		t.Errorf("the dead letter is %s", got)
	}
}

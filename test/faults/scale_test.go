//go:build scale

package faults

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/platform/access"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

const (
	tokenSecret = "made up for this test, and long enough"
	readLimit   = 3
)

func TestScaleCluster(t *testing.T) {
	cluster := testserver.StartCluster(t)
	s := onReplicas(t, cluster.URL())
	s.survive(shareRateLimit)
	for n, master := range cluster.Nodes[:3] {
		keys := strings.Join(master.Client().Keys(t.Context(), "*").Val(), "\n")
		categories := slices.DeleteFunc([]string{"hashtag", "retweet", "video", "song", "page", "click"},
			func(category string) bool { return !strings.Contains(keys, category) })
		if timelines := strings.Count(keys, "}:user"); timelines == 0 || len(categories) == 0 {
			t.Errorf("master %d has %d timelines and the categories %q", n, timelines, categories)
		}
	}
	for n := range 3 { // Each takes other timelines and categories with it, and one the fan-out's lease.
		s.survive(pair{cluster.Nodes[n], cluster.Nodes[n+3]}.failOver)
	}
	s.survive(shareRateLimit)
}

func TestScaleSentinel(t *testing.T) {
	sentinel := testserver.StartSentinel(t)
	s := onReplicas(t, sentinel.URL())
	s.survive(shareRateLimit)
	s.survive(pair{sentinel.Master, sentinel.Replica}.failOver)
	s.survive(shareRateLimit)
}

func onReplicas(t *testing.T, redisURL string) *stage {
	s := &stage{t: t, site: rig.NewSite(t, testserver.PostgresURL(t), redisURL)}
	for range 2 {
		s.instances = append(s.instances, s.site.Start("--jwt-secret="+tokenSecret, fmt.Sprintf("--rate-limit-read=%d/1h", readLimit)))
	}
	s.open()
	return s
}

type pair struct{ master, replica *testserver.Redis }

// failOver kills a master whose replica has missed its last writes, and starts it
// again once the replica has taken over.
func (p pair) failOver(s *stage) {
	ctx, master, replica := s.t.Context(), p.master, p.replica
	has := func(node *testserver.Redis, text string) bool {
		client := node.Client()
		defer client.Close()
		return strings.Contains(client.Info(ctx, "replication").Val(), text)
	}
	s.Until(func() error {
		if has(master, "role:slave") { // A stalled machine has caused a failover of its own.
			master, replica = replica, master
		}
		return rig.Want(has(master, "role:master") && has(replica, "master_link_status:up"), "the replica is not in step")
	})
	old, next := master.Client(), replica.Client()
	replica.Signal(syscall.SIGSTOP)
	s.Until(func() error { return old.ClientKillByFilter(ctx, "type", "replica").Err() })
	var canary string
	s.Until(func() error { // until a name falls in one of this master's slots
		canary += "canary"
		return old.Set(ctx, canary, 1, 0).Err()
	})
	s.Advance(40)
	master.Kill()
	killed := time.Now()
	replica.Signal(syscall.SIGCONT)
	s.Advance(20)
	s.Until(func() error {
		err := next.Get(ctx, canary).Err()
		return rig.Want(has(replica, "role:master") && errors.Is(err, redis.Nil), "no new master that lacks the last writes: %v", err)
	})
	s.t.Logf("the replica took over within %v", time.Since(killed).Round(100*time.Millisecond))
	s.Verify(time.Now())
	master.Restart()
	s.Start()
}

// shareRateLimit spends a user's allowance on one instance, and finds it spent on the other.
func shareRateLimit(s *stage) {
	s.Until(func() error { // A slow reply from Redis hands over to the local limiter, so try with a new user.
		token, err := access.Sign(tokenSecret, fmt.Sprint("limited", s.Rand.Int64()), time.Now().Add(time.Hour))
		s.must(err)
		read := rig.Request{Method: http.MethodGet, Path: "/v1/users/user0", Token: token}
		for range readLimit {
			if reply := s.instances[0].Do(read); reply.Status != http.StatusOK {
				return fmt.Errorf("within the limit: %s", reply)
			}
		}
		reply := s.instances[1].Do(read)
		return rig.Want(reply.Status == http.StatusTooManyRequests, "past the limit: %s", reply)
	})
}

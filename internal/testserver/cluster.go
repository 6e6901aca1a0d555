package testserver

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
)

// Cluster is a Redis Cluster. Nodes 0 to 2 start as masters, and node i+3 as
// the replica of node i.
type Cluster struct {
	Nodes []*Redis
	t     testing.TB
}

// StartCluster starts a cluster of three masters, each with a replica.
func StartCluster(t testing.TB) *Cluster {
	t.Helper()
	ctx, c := context.Background(), &Cluster{t: t}
	var clients []*redis.Client
	for i := range 6 {
		bus := ReservePort(t)
		node := StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", strconv.Itoa(bus), "--cluster-node-timeout", "2000",
			"--cluster-replica-validity-factor", "0", "--repl-diskless-sync-delay", "0")
		c.Nodes, clients = append(c.Nodes, node), append(clients, node.Client())
		Must(t, clients[i].Do(ctx, "cluster", "set-config-epoch", i+1).Err())
		if i < 3 {
			Must(t, clients[i].ClusterAddSlotsRange(ctx, i*16384/3, (i+1)*16384/3-1).Err())
		}
		for _, earlier := range clients[:i] {
			Must(t, earlier.Do(ctx, "cluster", "meet", "127.0.0.1", node.port, bus).Err())
		}
	}
	for i, replica := range clients[3:] {
		id, err := clients[i].ClusterMyID(ctx).Result()
		Must(t, err)
		Eventually(t, func() error { return replica.ClusterReplicate(ctx, id).Err() })
		Eventually(t, func() error { return wantInReply(replica.Info(ctx, "replication"), "master_link_status:up", 1) })
	}
	for _, client := range clients {
		Eventually(t, func() error { return wantInReply(client.ClusterInfo(ctx), "cluster_state:ok", 1) })
		Eventually(t, func() error { return wantInReply(client.ClusterNodes(ctx), "slave", 3) })
	}
	return c
}

// wantInReply returns an error unless a reply contains text at least n times.
func wantInReply(reply *redis.StringCmd, text string, n int) error {
	if strings.Count(reply.Val(), text) < n {
		return fmt.Errorf("want %d of %q in %s", n, text, reply)
	}
	return nil
}

// URL returns an address that names every node.
func (c *Cluster) URL() string {
	return c.Nodes[0].URL() + "?addr=" + strings.Join(addrs(c.Nodes[1:]), "&addr=")
}

// Client returns a client that is closed when the test ends.
func (c *Cluster) Client() *redis.ClusterClient {
	client := redis.NewClusterClient(&redis.ClusterOptions{Addrs: addrs(c.Nodes), ContextTimeoutEnabled: true})
	c.t.Cleanup(func() { _ = client.Close() })
	return client
}

func addrs(nodes []*Redis) (list []string) {
	for _, node := range nodes {
		list = append(list, node.Addr)
	}
	return list
}

// Sentinel is a master and its replica, watched by three sentinels.
type Sentinel struct {
	Master, Replica *Redis
	sentinels       []*Redis
}

// StartSentinel starts the five servers and waits until a failover could work.
func StartSentinel(t testing.TB) *Sentinel {
	t.Helper()
	ctx := context.Background()
	s := &Sentinel{Master: StartRedis(t, "--repl-diskless-sync-delay", "0")}
	host, port, _ := net.SplitHostPort(s.Master.Addr)
	s.Replica = StartRedis(t, "--replicaof", host, port)
	replica := s.Replica.Client()
	Eventually(t, func() error { return wantInReply(replica.Info(ctx, "replication"), "master_link_status:up", 1) })
	for range 3 {
		file := filepath.Join(t.TempDir(), "sentinel.conf")
		Must(t, os.WriteFile(file, fmt.Appendf(nil, "sentinel monitor main %s %s 2\n"+
			"sentinel down-after-milliseconds main 2000\nsentinel failover-timeout main 5000\n", host, port), 0o600))
		s.sentinels = append(s.sentinels, startRedis(t, []string{file, "--sentinel"}, nil))
	}
	for _, sentinel := range s.sentinels {
		client := sentinel.Client()
		Eventually(t, func() error { return wantInReply(client.Info(ctx, "sentinel"), "slaves=1,sentinels=3", 1) })
	}
	return s
}

// URL returns an address that names the sentinels and their master.
func (s *Sentinel) URL() string {
	return s.sentinels[0].URL() + "?master_name=main&addr=" + strings.Join(addrs(s.sentinels[1:]), "&addr=")
}

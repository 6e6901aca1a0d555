package redisconn

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
)

var quiet = slog.New(slog.DiscardHandler)

func TestBreakerOpensAndCloses(t *testing.T) {
	server := testserver.StartRedis(t)
	c, err := Open(t.Context(), server.URL()+"?read_timeout=200ms", "tl", quiet)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	for _, outage := range []struct{ start, end func() }{
		{server.Kill, server.Restart},
		{func() { server.Signal(syscall.SIGSTOP) }, func() { server.Signal(syscall.SIGCONT) }},
	} {
		outage.start()
		testserver.Eventually(t, func() error {
			if err := c.Client.Ping(t.Context()).Err(); !errors.Is(err, errDown) {
				return fmt.Errorf("still asking Redis: %w", err)
			}
			return nil
		})
		pipe := c.Client.Pipeline()
		get := pipe.Get(t.Context(), "k")
		if _, err := pipe.Exec(t.Context()); !errors.Is(err, errDown) || !errors.Is(get.Err(), errDown) {
			t.Fatalf("pipeline: %v, %v", err, get.Err())
		}
		outage.end()
		testserver.Eventually(t, func() error { return c.Client.Ping(t.Context()).Err() })
	}
}

func TestOpenNamesTheCauseButNotThePassword(t *testing.T) {
	server := testserver.StartRedis(t)
	server.Client().ConfigSet(t.Context(), "requirepass", "right")
	for url, want := range map[string]string{
		"redis://:hunter2@" + server.Addr:           "password",
		"redis://:hunter2@127.0.0.1:port":           "does not parse",
		"http://:hunter2@" + server.Addr:            "scheme",
		"redis://:hunter2@" + server.Addr + "?db=x": "database number",
	} {
		_, err := Open(t.Context(), url, "tl", quiet)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}

func TestOldVersionIsRefused(t *testing.T) {
	if err := checkVersion("6.2.7"); err == nil || !strings.Contains(err.Error(), "6.2.7") {
		t.Errorf("old version: %v", err)
	}
}

func TestEvictionGetsAWarning(t *testing.T) {
	for policy, warns := range map[string]bool{"noeviction": false, "allkeys-lru": true} {
		server := testserver.StartRedis(t, "--maxmemory", "100mb", "--maxmemory-policy", policy)
		var log strings.Builder
		c, err := Open(t.Context(), server.URL(), "tl", slog.New(slog.NewTextHandler(&log, nil)))
		testserver.Must(t, err)
		c.Close()
		if strings.Contains(log.String(), "evicts") != warns {
			t.Errorf("%s: %q", policy, &log)
		}
	}
}

func TestPrivateRedisRestartsAndEndsWithItsOwner(t *testing.T) {
	testserver.Program(t, "redis-server", "valkey-server")
	dir := t.TempDir()
	c, err := OpenPrivate(t.Context(), dir, quiet)
	if err != nil {
		t.Fatal(err)
	}
	var pid int
	findServer := func() (err error) {
		pid, err = strconv.Atoi(infoField(c.Client.Info(t.Context(), "server").Val(), "process_id"))
		return err
	}
	testserver.Eventually(t, findServer)
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	first := pid
	testserver.Eventually(t, func() error {
		if err := findServer(); err != nil || pid == first {
			return errors.New("no new server")
		}
		return nil
	})
	c.Close()
	if left, _ := os.ReadDir(dir); syscall.Kill(pid, 0) == nil || len(left) > 0 {
		t.Fatalf("the server or its files %v outlived Close", left)
	}
}

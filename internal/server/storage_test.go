package server_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/archive"
	"github.com/trendline/trendline/internal/counting/exact"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/testserver"
)

var must = testserver.Must

// deployment is the settings that its instances share.
type deployment struct {
	config.Settings
	t    *testing.T
	opts server.Options
}

func deploy(t *testing.T, redisURL string) deployment {
	d := deployment{Settings: config.Defaults(), t: t}
	d.Addr, d.DataDir, d.RedisURL = "127.0.0.1:0", t.TempDir(), redisURL
	return d
}

// copied returns a deployment on a copy of the SQLite database.
func (d deployment) copied() deployment {
	db, err := sqldb.Open(d.t.Context(), d.Database())
	must(d.t, err)
	defer db.Close()
	d.DataDir = d.t.TempDir()
	_, err = db.Write.Exec(`VACUUM INTO $1`, filepath.Join(d.DataDir, "trendline.db"))
	must(d.t, err)
	return d
}

type instance struct {
	*server.Server
	t   *testing.T
	log string // a file
}

func (d deployment) tryStart() (instance, error) {
	log, err := os.Create(filepath.Join(d.t.TempDir(), "log"))
	must(d.t, err)
	d.t.Cleanup(func() { _ = log.Close() })
	d.opts.Logger = slog.New(slog.NewTextHandler(io.MultiWriter(log, d.t.Output()), nil))
	s, err := server.Start(d.t.Context(), d.Settings, d.opts)
	if err == nil {
		d.t.Cleanup(func() { _ = s.Close(d.t.Context()) })
	}
	return instance{s, d.t, log.Name()}, err
}

func (d deployment) start() instance {
	d.t.Helper()
	i, err := d.tryStart()
	must(d.t, err)
	return i
}

func (d deployment) refused() {
	d.t.Helper()
	if _, err := d.tryStart(); err == nil || !strings.Contains(err.Error(), "TRENDLINE_REDIS_PREFIX") {
		d.t.Fatalf("want a refusal that names the setting, got %v", err)
	}
}

func (i instance) stop() { must(i.t, i.Close(i.t.Context())) }

func (i instance) call(method, path, body string) (int, string) {
	request, err := http.NewRequestWithContext(i.t.Context(), method, i.URL+path, strings.NewReader(body))
	must(i.t, err)
	reply, err := http.DefaultClient.Do(request)
	must(i.t, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	must(i.t, err)
	return reply.StatusCode, string(text)
}

func (i instance) count(item string, n int) {
	i.t.Helper()
	if status, text := i.call("POST", "/v1/events", fmt.Sprintf(`{"type": "song", "item_id": %q, "count": %d}`, item, n)); status/100 != 2 {
		i.t.Fatal(text)
	}
}

// lists waits until the top list is whole, and has these items and counts.
func (i instance) lists(want string) {
	i.t.Helper()
	testserver.Eventually(i.t, func() error {
		var top struct {
			Stale, Rebuilding bool
			Items             []struct {
				Key   string
				Count int `json:"approx_count"`
			}
		}
		status, text := i.call("GET", "/v1/topk?category=song", "")
		if json.Unmarshal([]byte(text), &top) != nil || status != http.StatusOK || top.Stale || top.Rebuilding || fmt.Sprint(top.Items) != want {
			return fmt.Errorf("want %s, got %s", want, text)
		}
		return nil
	})
}

// reports waits until the status and the metrics agree on a fault. The instance must stay ready.
func (i instance) reports(fault string, want bool) {
	i.t.Helper()
	testserver.Eventually(i.t, func() error {
		var status struct{ Storage map[string]bool }
		_, text := i.call("GET", "/v1/status", "")
		_, metrics := i.call("GET", "/metrics", "")
		ready, _ := i.call("GET", "/readyz", "")
		if json.Unmarshal([]byte(text), &status) != nil || status.Storage[fault] != want || ready != http.StatusOK ||
			!strings.Contains(metrics, fmt.Sprintf("\ntrendline_%s %d\n", fault, map[bool]int{true: 1}[want])) {
			return fmt.Errorf("want %s %t, got /readyz %d and %s", fault, want, ready, text)
		}
		return nil
	})
}

func (i instance) logged(text string) bool {
	log, err := os.ReadFile(i.log)
	must(i.t, err)
	return strings.Contains(string(log), text)
}

func TestSecondDeploymentOnARedisRefusesToStart(t *testing.T) {
	t.Parallel()
	redis := testserver.StartRedis(t)
	ours, theirs := deploy(t, redis.URL()), deploy(t, redis.URL())
	first := ours.start()
	first.count("ours", 1)
	theirs.refused()
	ours.copied().refused()

	sibling := ours.start()
	first.stop()
	theirs.refused()
	theirs.RedisPrefix = "tl:staging"
	theirs.start().count("theirs", 5)
	sibling.count("ours", 1)
	sibling.lists("[{ours 2}]")
	if first.logged("another database") || sibling.logged("another database") {
		t.Fatal("a refused start disturbed the deployment that was running")
	}
}

// startAfresh has a deployment follow another on one Redis, beside one whose prefix starts the same.
func startAfresh(t *testing.T, redisURL string) {
	old, fresh, neighbour := deploy(t, redisURL), deploy(t, redisURL), deploy(t, redisURL)
	neighbour.RedisPrefix = "tl:home"
	beside := neighbour.start()
	beside.count("neighbour", 3)
	beside.lists("[{neighbour 3}]")
	i := old.start()
	i.count("old", 7)
	i.lists("[{old 7}]")
	i.stop()

	// Its log is longer than the other's, so the buckets' marks give nothing away.
	fresh.RedisPrefix = "elsewhere"
	i = fresh.start()
	i.count("fresh", 1)
	i.count("fresh", 1)
	i.stop()
	fresh.RedisPrefix = old.RedisPrefix
	i = fresh.start()
	i.lists("[{fresh 2}]")
	i.stop()

	old.start().lists("[{old 7}]")
	if must(t, beside.Sync(t.Context())); beside.Engine.Stats().Rebuilds != 0 {
		t.Fatal("the neighbour lost keys")
	}
}

func TestAnotherDatabaseFollowsAStoppedOne(t *testing.T) {
	t.Parallel()
	startAfresh(t, testserver.StartRedis(t).URL())
}

func TestIntruderAfterAFlushIsPutOut(t *testing.T) {
	t.Parallel()
	redis := testserver.StartRedis(t)
	ours, theirs := deploy(t, redis.URL()), deploy(t, redis.URL())
	rightful := ours.start()
	rightful.count("ours", 1)
	var intruder instance
	testserver.Eventually(t, func() (err error) {
		must(t, redis.Client().FlushAll(t.Context()).Err())
		intruder, err = theirs.tryStart()
		return err
	})
	for range 3 {
		intruder.count("theirs", 5)
		rightful.count("ours", 1)
	}
	// Each tries to save the mixed counts, most likely before either has noticed the other.
	_ = rightful.Engine.Sync(t.Context())
	_ = intruder.Engine.Sync(t.Context())
	intruder.reports("redis_claimed_elsewhere", true)
	rightful.lists("[{ours 4}]")
	rightful.reports("redis_claimed_elsewhere", false)
	if !intruder.logged("TRENDLINE_REDIS_PREFIX") {
		t.Fatal("the intruder's log does not name the setting")
	}

	// Neither has saved the other's counts.
	rightful.stop()
	intruder.lists("[{theirs 15}]")
	intruder.reports("redis_claimed_elsewhere", false)
	ours.RedisURL = testserver.StartRedis(t).URL()
	ours.start().lists("[{ours 4}]")
}

func TestDeploymentsThatStartWithoutRedis(t *testing.T) {
	t.Parallel()
	redis := testserver.StartRedis(t)
	redis.Kill()
	a, b := deploy(t, redis.URL()).start(), deploy(t, redis.URL()).start()
	a.count("x", 1)
	b.count("x", 1)
	redis.Restart()
	testserver.Eventually(t, func() error {
		if a.logged("stopped using Redis") {
			a, b = b, a
		}
		if !b.logged("stopped using Redis") {
			return errors.New("both go on")
		}
		return nil
	})
	a.lists("[{x 1}]")
	b.reports("redis_claimed_elsewhere", true)
}

// archived returns a stopped deployment whose one event is in its archive.
func archived(t *testing.T) deployment {
	d := deploy(t, testserver.StartRedis(t).URL())
	d.ArchiveURL = "file://" + t.TempDir()
	i := d.start()
	i.count("x", 1)
	i.stop()
	db, err := sqldb.Open(t.Context(), d.Database())
	must(t, err)
	defer db.Close()
	files, err := archive.Open(db, archive.Options{URL: d.ArchiveURL, MinAge: -time.Second})
	must(t, err)
	must(t, files.Pass(t.Context()))
	return d
}

func TestStartWithoutTheArchiveSaysSo(t *testing.T) {
	t.Parallel()
	d := archived(t)
	d.ArchiveURL = ""
	i := d.start()
	if i.reports("archive_missing", true); !i.logged("the archive is missing") {
		t.Fatal("the log is silent")
	}
	i.lists("[{x 1}]")
	if status, text := i.call("GET", "/v1/topk?category=song&exact=true", ""); exact.Available && (status != http.StatusServiceUnavailable || !strings.Contains(text, "missing")) {
		t.Fatalf("an exact count got %d %s", status, text)
	}
}

func TestFlagClaimsTheArchive(t *testing.T) {
	t.Parallel()
	original := archived(t)
	second := original.copied()
	second.RedisPrefix = "copy"
	first := original.start()
	must(t, first.Archive.Pass(t.Context()))
	i := second.start()
	if i.reports("archive_claimed_elsewhere", true); !i.logged("--claim-archive") {
		t.Fatal("the log does not name the flag")
	}
	i.stop()

	second.opts.ClaimArchive = true
	second.start().reports("archive_claimed_elsewhere", false)
	first.Archive.Inspect(t.Context())
	first.reports("archive_claimed_elsewhere", true)
}

package rig

import (
	"context"
	"log/slog"
	"os/exec"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/trendline/trendline/internal/platform/child"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

// Instance is one run of trendline serve.
type Instance struct {
	site   *Site
	worker bool
	url    atomic.Pointer[string] // nil once it takes no more requests
	log    logBuffer
	// One of these runs it.
	process *child.Process
	inside  *server.Server
}

// Start runs the real program with extra flags, and waits until it serves.
func (s *Site) Start(flags ...string) *Instance {
	s.t.Helper()
	return s.StartUnder(nil, flags...)
}

// StartUnder is Start through a wrapper command, which must exec its arguments.
func (s *Site) StartUnder(wrapper []string, flags ...string) *Instance {
	s.t.Helper()
	i := s.launch(wrapper, flags)
	testserver.Eventually(s.t, func() error {
		select {
		case <-i.process.Done():
			s.t.Fatal("the instance ended while starting")
		default:
		}
		return Want(i.Logged("serving"), "the instance does not serve yet")
	})
	i.url.Store(new(i.log.find("serving").URL))
	return i
}

// Launch is Start without the wait, for an instance that gets no requests.
func (s *Site) Launch() *Instance {
	s.t.Helper()
	return s.launch(nil, nil)
}

func (s *Site) launch(wrapper, flags []string) *Instance {
	s.t.Helper()
	i := s.newInstance()
	i.worker = slices.Contains(flags, "--role=worker")
	args := slices.Concat(wrapper, []string{servertest.Binary(s.t), "serve"}, flags)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stderr = &i.log
	cmd.Env = servertest.Environ("TRENDLINE_ADDR=127.0.0.1:0", "TRENDLINE_API_KEYS="+s.key, "TRENDLINE_REDIS_URL="+s.RedisURL,
		"TRENDLINE_DATA_DIR="+s.Storage.DataDir, "TRENDLINE_DATABASE_URL="+s.Storage.DatabaseURL, "TRENDLINE_ARCHIVE_URL="+s.Storage.ArchiveURL,
		"TRENDLINE_DATABASE_REPLICA_URLS="+s.ReplicaURL,
		"TRENDLINE_CELEBRITY_THRESHOLD="+strconv.Itoa(celebrityThreshold), "TRENDLINE_TIMELINE_LENGTH="+strconv.Itoa(timelineLength))
	var err error
	i.process, err = child.Start(cmd, "KILL", "")
	testserver.Must(s.t, err)
	s.t.Cleanup(func() { i.Stop(syscall.SIGKILL) })
	return i
}

// StartWithClock runs an instance inside this process. Go reads the time without
// a system call, so the real program's clock cannot be moved from outside.
func (s *Site) StartWithClock(now func() time.Time) *Instance {
	s.t.Helper()
	i := s.newInstance()
	i.inside = servertest.StartWith(s.t, func(c *config.Settings) {
		c.Storage, c.RedisURL, c.APIKeys = s.Storage, s.RedisURL, []string{s.key}
		c.CelebrityThreshold, c.TimelineLength = celebrityThreshold, timelineLength
	}, server.Options{Now: now, Logger: slog.New(slog.NewJSONHandler(&i.log, nil))})
	i.url.Store(&i.inside.URL)
	return i
}

func (s *Site) newInstance() *Instance {
	i := &Instance{site: s}
	s.add(i)
	s.t.Cleanup(func() {
		if s.t.Failed() {
			s.t.Logf("an instance's log ended:\n%s", i.log.tail())
		}
	})
	return i
}

// Stop sends sig, waits for the process to end, and returns its exit code, which
// is -1 if the signal killed it.
func (i *Instance) Stop(sig syscall.Signal) int {
	defer i.url.Store(nil)
	return i.process.Stop(sig)
}

// Close drains an instance that runs inside this process.
func (i *Instance) Close() {
	i.url.Store(nil)
	testserver.Must(i.site.t, i.inside.Close(i.site.t.Context()))
}

// Sync returns once an instance inside this process has counted all that it acknowledged.
func (i *Instance) Sync(ctx context.Context) error { return i.inside.Sync(ctx) }

// Signal sends sig and does not wait.
func (i *Instance) Signal(sig syscall.Signal) { i.process.Signal(sig) }

// Pid returns the process id.
func (i *Instance) Pid() int { return i.process.Pid() }

// Logged reports whether the instance has logged a message that holds text.
func (i *Instance) Logged(text string) bool { return i.log.find(text).Msg != "" }

package testserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/platform/child"
)

// Redis is a server that one test owns. It saves only when told to SAVE.
type Redis struct {
	Addr string // host:port

	t       testing.TB
	dir     string // holds dump.rdb
	port    int
	leading []string // arguments that must come first
	args    []string
	process *child.Process
}

// StartRedis starts a server with extra command-line arguments.
func StartRedis(t testing.TB, args ...string) *Redis {
	t.Helper()
	return startRedis(t, nil, args)
}

func startRedis(t testing.TB, leading, args []string) *Redis {
	t.Helper()
	r := &Redis{t: t, dir: t.TempDir(), leading: leading, args: args}
	t.Cleanup(r.Kill)
	var err error
	for range 5 { // Another process may take the port first.
		r.port = ReservePort(t)
		r.Addr = "127.0.0.1:" + strconv.Itoa(r.port)
		if err = r.start(); err == nil {
			return r
		}
	}
	t.Fatal(err)
	return nil
}

func (r *Redis) start() (err error) {
	program := os.Getenv("TRENDLINE_TEST_REDIS")
	if program == "" {
		program = Program(r.t, "redis-server", "valkey-server")
	}
	log := filepath.Join(r.dir, "log")
	args := []string{"--bind", "127.0.0.1", "--port", strconv.Itoa(r.port), "--dir", r.dir, "--logfile", log,
		"--save", "", "--enable-debug-command", "local"}
	if r.process, err = child.Start(exec.Command(program, slices.Concat(r.leading, args, r.args)...), "KILL", ""); err != nil {
		return err
	}
	Eventually(r.t, func() error {
		select {
		case <-r.process.Done():
			text, _ := os.ReadFile(log)
			err = fmt.Errorf("%s ended: %s", program, text)
			return nil
		default:
			return r.answers()
		}
	})
	return err
}

// answers reports whether our process, and no other, serves the port.
func (r *Redis) answers() error {
	if text, _ := os.ReadFile(filepath.Join(r.dir, "log")); !strings.Contains(string(text), strconv.Itoa(r.process.Pid())+":") {
		return errors.New("no log yet")
	}
	c := redis.NewClient(&redis.Options{Addr: r.Addr, MaxRetries: -1, DialerRetries: 1})
	defer c.Close()
	info, err := c.Info(context.Background(), "server").Result()
	if err != nil {
		return err
	}
	if !strings.Contains(info, fmt.Sprintf("process_id:%d\r", r.process.Pid())) {
		return errors.New("another server has the port")
	}
	return c.Ping(context.Background()).Err()
}

// URL returns the server's redis:// address.
func (r *Redis) URL() string { return "redis://" + r.Addr }

// Client returns a client that is closed when the test ends.
func (r *Redis) Client() *redis.Client {
	c := redis.NewClient(&redis.Options{Addr: r.Addr, ContextTimeoutEnabled: true, DialerRetries: 1})
	r.t.Cleanup(func() { _ = c.Close() })
	return c
}

// Kill ends the server without saving.
func (r *Redis) Kill() {
	if r.process != nil {
		r.process.Stop(syscall.SIGKILL)
	}
}

// Restart kills the server and starts it on the same port, with the data of its
// last SAVE, or empty.
func (r *Redis) Restart() {
	r.t.Helper()
	r.Kill()
	Eventually(r.t, r.start)
}

// Signal sends sig to the server: SIGSTOP pauses it and SIGCONT resumes it.
func (r *Redis) Signal(sig syscall.Signal) { r.process.Signal(sig) }

package redisconn

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"time"

	"github.com/alicebob/miniredis/v2"

	"github.com/trendline/trendline/internal/platform/child"
	"github.com/trendline/trendline/internal/platform/pause"
)

// maxSocketDir keeps a socket's path within the 104 bytes that every Unix allows.
const maxSocketDir = 70

// OpenPrivate starts redis-server or valkey-server from PATH, for this process
// alone, on a socket in dir. It saves nothing, since it is rebuilt from SQL.
// With neither on PATH in a version that will do, it runs an imitation in the process.
func OpenPrivate(ctx context.Context, dir string, log *slog.Logger) (*Conn, error) {
	c := newConn("", log)
	var err error
	if program := c.findServer(ctx); program == "" {
		err = c.startMiniredis()
	} else {
		err = c.supervise(ctx, program, dir)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

var versionLine = regexp.MustCompile(`\bv=(\S+)`)

// findServer returns the first server on PATH that is not too old, or "".
func (c *Conn) findServer(ctx context.Context) string {
	for _, name := range []string{"redis-server", "valkey-server"} {
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			program, err := exec.LookPath(filepath.Join(dir, name))
			if err != nil || !filepath.IsAbs(dir) {
				continue
			}
			out, _ := exec.CommandContext(ctx, program, "--version").Output() // launch explains a program that is broken.
			version := versionLine.FindSubmatch(out)
			if version == nil || checkVersion(string(version[1])) == nil {
				return program
			}
			c.log.Warn("passing over a Redis that is older than 7.0", "program", program, "version", string(version[1]))
		}
	}
	return ""
}

// supervise starts a private server and connects to it. It restarts the server whenever that ends, until
// Close.
func (c *Conn) supervise(ctx context.Context, program, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil || len(dir) > maxSocketDir {
		dir = "/tmp"
	}
	if dir, err = os.MkdirTemp(dir, "redis-"); err != nil {
		return err
	}
	socket := filepath.Join(dir, "socket")
	process, err := launch(ctx, program, socket)
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	c.spawn(func() {
		defer os.RemoveAll(dir)
		defer func() { process.Stop(syscall.SIGKILL) }()
		for pause.For(c.life, time.Second) {
			select {
			case <-process.Done():
				next, err := launch(c.life, program, socket)
				if c.log.Warn("the private Redis ended; starting it again", "error", err); err == nil {
					process = next
				}
			default:
			}
		}
	})
	if err := c.single((&url.URL{Scheme: "unix", Path: socket}).String()); err != nil {
		return err
	}
	c.Kind = "a private " + filepath.Base(program)
	return c.check(ctx)
}

// launch starts the server and waits until it listens.
func launch(ctx context.Context, program, socket string) (*child.Process, error) {
	dir := filepath.Dir(socket)
	log := filepath.Join(dir, "log")
	process, err := child.Start(exec.Command(program, "--port", "0", "--unixsocket", socket, "--unixsocketperm", "700",
		"--dir", dir, "--logfile", log, "--loglevel", "warning", "--save", ""), "KILL", dir)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", program, err)
	}
	for {
		if conn, err := net.Dial("unix", socket); err == nil {
			return process, conn.Close()
		}
		select {
		case <-ctx.Done():
			process.Stop(syscall.SIGKILL)
			return nil, ctx.Err()
		case <-process.Done():
			text, _ := os.ReadFile(log)
			return nil, fmt.Errorf("%s ended at once; mend it, or set TRENDLINE_REDIS_URL. It said: %s", program, text)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// startMiniredis starts miniredis, an imitation of Redis inside this process, and connects to it.
func (c *Conn) startMiniredis() error {
	server, password := miniredis.NewMiniRedis(), rand.Text()
	server.RequireAuth(password)
	if err := server.Start(); err != nil {
		return err
	}
	c.spawn(func() {
		defer server.Close()
		tick := time.NewTicker(100 * time.Millisecond)
		defer tick.Stop()
		for last := time.Now(); ; {
			select {
			case <-c.life.Done():
				return
			case now := <-tick.C:
				server.FastForward(now.Sub(last)) // Its keys expire no other way.
				last = now
			}
		}
	})
	c.log.Warn("neither redis-server 7 or later nor valkey-server is on PATH, so Redis is imitated in this process. " +
		"That is slow, and for a first try only: install one, or set TRENDLINE_REDIS_URL")
	err := c.single("redis://:" + password + "@" + server.Addr() + "?read_timeout=30s")
	c.Kind = "an in-process Redis"
	return err
}

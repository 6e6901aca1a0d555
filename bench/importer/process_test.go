package importer

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/platform/child"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

// instance is `trendline serve` on an empty database.
type instance struct {
	*child.Process
	url, database string
}

func serve(b *testing.B, database string) instance {
	process, url := servertest.Serve(b, nil, "--log-level", "error", "--database-url", database, "--redis-url", testserver.StartRedis(b).URL())
	return instance{process, url, database}
}

// load is the cost of importing an app's files.
type load struct {
	posts, follows time.Duration
	commandMB      float64
}

func (l load) seconds() float64 { return (l.posts + l.follows).Seconds() }

func (s instance) load(b *testing.B, f files, flags ...string) (l load) {
	run := func(kind, file string, rows int) time.Duration {
		var out strings.Builder
		cmd := exec.Command(servertest.Binary(b), append([]string{"import", kind, file, "--url", s.url}, flags...)...)
		cmd.Env, cmd.Stdout, cmd.Stderr = servertest.Environ(), &out, &out
		began := time.Now()
		must(b, cmd.Start())
		done := make(chan error)
		go func() { done <- cmd.Wait() }()
		for {
			select {
			case <-time.After(20 * time.Millisecond):
				l.commandMB = max(l.commandMB, peakMB(cmd.Process.Pid))
			case err := <-done:
				if err != nil || !strings.Contains(strings.ReplaceAll(out.String(), ",", ""), fmt.Sprintf(": %d ", rows)) {
					b.Fatalf("import %s: %v: want %d rows, got %.2000s", kind, err, rows, out.String())
				}
				return time.Since(began)
			}
		}
	}
	follows := run("follows", f.followsCSV, f.follows)
	posts := run("tweets", f.postsCSV, f.posts)
	l.follows, l.posts = follows, posts
	return l
}

// peakMB is the most memory that a process has held, or 0 once it has ended.
// The figure from wait4 would include that of the process that started it.
func peakMB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kB float64
	_, _ = fmt.Sscan(rest, &kB)
	return kB / 1024
}

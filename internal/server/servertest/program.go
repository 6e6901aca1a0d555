package servertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/trendline/trendline/internal/platform/child"
	"github.com/trendline/trendline/internal/testserver"
)

var build = sync.OnceValues(func() ([]byte, error) {
	// go build leaves a binary that is up to date alone, so test packages share one.
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", binaryPath(), "./cmd/trendline")
	cmd.Dir = testserver.Root()
	unlock, err := lock(binaryPath() + ".lock")
	if err != nil {
		return nil, err
	}
	defer unlock.Close()
	return cmd.CombinedOutput()
})

func binaryPath() string { return filepath.Join(testserver.Root(), "bin", "test", "trendline") }

func lock(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return file, syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
}

// Binary builds the real program and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	if out, err := build(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return binaryPath()
}

// Environ returns this process's environment without Trendline's settings, so
// that a developer's own servers are never touched, and with extra added.
func Environ(extra ...string) []string {
	return append(slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TRENDLINE_") }), extra...)
}

// Serve runs the real program's serve with more flags and environment, and returns once it is ready.
func Serve(t testing.TB, env []string, flags ...string) (process *child.Process, url string) {
	t.Helper()
	return ServeBinary(t, Binary(t), env, flags...)
}

// ServeBinary is Serve for a program that is already built.
func ServeBinary(t testing.TB, path string, env []string, flags ...string) (process *child.Process, url string) {
	t.Helper()
	addr := fmt.Sprint("127.0.0.1:", testserver.ReservePort(t))
	cmd := exec.Command(path, append([]string{"serve", "--addr", addr, "--data-dir", t.TempDir()}, flags...)...)
	cmd.Env, cmd.Stderr = Environ(env...), t.Output()
	process, err := child.Start(cmd, "KILL", "")
	testserver.Must(t, err)
	t.Cleanup(func() { process.Stop(syscall.SIGKILL) })
	testserver.Eventually(t, func() error { return testserver.CheckOK("http://" + addr + "/readyz") })
	return process, "http://" + addr
}

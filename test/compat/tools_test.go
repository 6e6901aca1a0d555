package compat

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

// run runs a program, and returns what it prints.
func run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", filepath.Base(program), err)
	}
	return out
}

// runCommand runs one of the program's commands that call a server. It must succeed.
func runCommand(t *testing.T, args ...string) {
	t.Helper()
	cmd := exec.Command(servertest.Binary(t), args...)
	cmd.Env = servertest.Environ()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("trendline %s %s: %v: %s", args[0], args[1], err, out)
	}
}

// postgresTool returns the program that came with the test's server, since
// pg_dump refuses a server newer than itself.
func postgresTool(t *testing.T, name string) string {
	t.Helper()
	initdb, err := filepath.EvalSymlinks(testserver.Program(t, "initdb"))
	testserver.Must(t, err)
	return filepath.Join(filepath.Dir(initdb), name)
}

package compat

import (
	"os/exec"
	"path/filepath"
	"testing"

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

// postgresTool returns the program that came with the test's server, since
// pg_dump refuses a server newer than itself.
func postgresTool(t *testing.T, name string) string {
	t.Helper()
	initdb, err := filepath.EvalSymlinks(testserver.Program(t, "initdb"))
	testserver.Must(t, err)
	return filepath.Join(filepath.Dir(initdb), name)
}

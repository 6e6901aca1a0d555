package testserver

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

// Root returns the repository's top folder.
func Root() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "scripts", "lua")); err == nil {
			return dir
		}
	}
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Program returns the path of the first of names that is on PATH, in .tools or
// where Debian keeps PostgreSQL.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
		for _, dir := range []string{filepath.Join(Root(), ".tools", "*", "bin"), "/usr/lib/postgresql/*/bin"} {
			if found, _ := filepath.Glob(filepath.Join(dir, name)); len(found) > 0 {
				return slices.Max(found)
			}
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", names[0])
	}
	t.Skipf("%s is not installed; make test installs it", names[0])
	return ""
}

// Shared returns the path of a file under ../shared/data, and skips the test
// when that outside data is absent.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the outside data ../shared/data/%s is absent", name)
	}
	return path
}

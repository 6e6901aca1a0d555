package testserver

import "testing"

// Long skips a slow test under go test -short, which is how make test stays within ten minutes.
// make test-race runs it.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("a long test; make test-race runs it")
	}
}

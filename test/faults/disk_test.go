package faults

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

const diskBytes = 64 << 20

// onSmallDisk is an instance whose data folder is a tmpfs. It is mounted in the
// instance's own namespace, so it goes with the process, however the test ends.
func onSmallDisk(t *testing.T) *stage {
	s := &stage{t: t, site: rig.NewSite(t, "", testserver.StartRedis(t).URL())}
	mount := []string{"sh", "-c", fmt.Sprintf(`mount -t tmpfs -o size=%d tmpfs "$0" && exec "$@"`, diskBytes), s.site.Storage.DataDir}
	for _, namespaces := range []string{"-m", "-rm"} {
		wrapper := slices.Concat([]string{"unshare", namespaces}, mount)
		if exec.Command(wrapper[0], slices.Concat(wrapper[1:], []string{"true"})...).Run() == nil {
			s.instances = []*rig.Instance{s.site.StartUnder(wrapper)}
			return s
		}
	}
	t.Skip("a tmpfs cannot be mounted here; file_size_limit stands in for a full disk")
	return nil
}

func fillDisk(s *stage) {
	dir := filepath.Join("/proc", strconv.Itoa(s.instances[0].Pid()), "root", s.site.Storage.DataDir)
	var disk syscall.Statfs_t
	s.must(syscall.Statfs(dir, &disk))
	s.must(rig.Want(disk.Blocks*uint64(disk.Bsize) == diskBytes, "%s is not the small disk", dir))
	ballast := filepath.Join(dir, "ballast")
	err := os.WriteFile(ballast, make([]byte, diskBytes), 0o600)
	s.must(rig.Want(errors.Is(err, syscall.ENOSPC), "filling the disk: %v", err))
	s.refuseWrites()
	s.must(os.Remove(ballast))
}

// limitFileSize fails every write to a file, and then kills the instance in that state.
func limitFileSize(s *stage) {
	if _, err := exec.LookPath("prlimit"); err != nil || runtime.GOOS != "linux" {
		s.t.Skip("prlimit is not installed")
	}
	limit := func(bytes string) {
		out, err := exec.Command("prlimit", "--pid", strconv.Itoa(s.instances[0].Pid()), "--fsize="+bytes+":").CombinedOutput()
		s.must(rig.Want(err == nil, "prlimit: %v: %s", err, out))
	}
	limit("4096")
	s.refuseWrites()
	limit("unlimited")
	s.Advance(20)
	limit("4096")
	s.refuseWrites()
	s.instances[0].Stop(syscall.SIGKILL)
	s.instances[0] = s.site.Start()
}

// refuseWrites checks an instance that can read its database but not write to it.
func (s *stage) refuseWrites() {
	s.t.Helper()
	i := s.instances[0]
	s.reach(i, probeTweet, http.StatusServiceUnavailable) // SQLite first uses up the room that it has.
	s.reach(i, probeEvent, http.StatusServiceUnavailable)
	s.AwaitRetry(s.Retries() + 20)
	s.expect(i, probeAlive, http.StatusOK)
	s.reach(i, probeHome, http.StatusOK)
}

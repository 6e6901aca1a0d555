package testserver

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/trendline/trendline/internal/platform/child"
)

// ReverseProxy is an nginx or a Traefik that one test owns.
type ReverseProxy struct {
	URL string
	log string
}

// Log returns all that the proxy has printed.
func (p *ReverseProxy) Log() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

// StartNginx runs deploy/nginx.conf on loopback, in front of two running instances, given
// as host:port. Only its addresses and the places of its files are changed.
func StartNginx(t testing.TB, first, second string) *ReverseProxy {
	t.Helper()
	program, dir, addr := Program(t, "nginx"), t.TempDir(), fmt.Sprint("127.0.0.1:", ReservePort(t))
	source, err := os.ReadFile(filepath.Join(Root(), "deploy", "nginx.conf"))
	Must(t, err)
	var folders string
	for _, use := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		folders += fmt.Sprintf("%s_temp_path %q;", use, filepath.Join(dir, use))
	}
	config := string(source)
	for old, own := range map[string]string{"trendline-1:8080": first, "trendline-2:8080": second, "listen 8080": "listen " + addr,
		"/var/log/nginx/access.log": filepath.Join(dir, "log"), "\nhttp {": "\nhttp {" + folders} {
		if !strings.Contains(config, old) {
			t.Fatalf("deploy/nginx.conf lacks %q", old)
		}
		config = strings.Replace(config, old, own, 1)
	}
	Must(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o600))
	global := "daemon off; pid nginx.pid;"
	if os.Geteuid() == 0 {
		global += "user root;" // No other user may enter the folder.
	}
	// Where the system allows fewer files than the configuration asks for, nginx keeps the limit that it was started with.
	cmd := exec.Command("sh", "-c", `ulimit -n "$(ulimit -Hn)"; exec "$@"`, "sh", program, "-p", dir, "-c", "nginx.conf", "-e", "stderr", "-g", global)
	return startReverseProxy(t, cmd, dir, addr)
}

// startReverseProxy returns once an instance answers through the proxy.
func startReverseProxy(t testing.TB, cmd *exec.Cmd, dir, addr string) *ReverseProxy {
	t.Helper()
	p := &ReverseProxy{URL: "http://" + addr, log: filepath.Join(dir, "log")}
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	Must(t, err)
	defer log.Close()
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = dir, log, log, []string{"HOME=" + dir}
	process, err := child.Start(cmd, "TERM", "") // KILL would leave nginx's workers running.
	Must(t, err)
	t.Cleanup(func() { process.Stop(syscall.SIGTERM) })
	awaitStart(t, "the proxy", process, p.log, func() error { return CheckOK(p.URL + "/healthz") })
	return p
}

package testserver

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/trendline/trendline/internal/platform/child"
)

// StartPgBouncer starts a PgBouncer in front of a database, and returns the URL that leads
// through it. Settings are written as "name=value"; all others keep their defaults.
func StartPgBouncer(t testing.TB, databaseURL string, settings ...string) string {
	t.Helper()
	program := Program(t, "pgbouncer", "/usr/sbin/pgbouncer")
	server, err := pgx.ParseConfig(databaseURL)
	Must(t, err)
	dir, owner := unprivilegedDir(t, "trendline-pgbouncer-")
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	port := ReservePort(t)
	Must(t, os.WriteFile(filepath.Join(dir, "users"), fmt.Appendf(nil, "%q \"\"\n", server.User), 0o644))
	Must(t, os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), fmt.Appendf(nil, "[databases]\n* = host=%s port=%d\n[pgbouncer]\n"+
		"listen_addr=127.0.0.1\nlisten_port=%d\nunix_socket_dir=\nauth_type=trust\nauth_file=users\n%s\n",
		server.Host, server.Port, port, strings.Join(settings, "\n")), 0o644))

	log, err := os.Create(filepath.Join(dir, "log"))
	Must(t, err)
	defer log.Close()
	cmd := exec.Command(program, "pgbouncer.ini")
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = dir, log, &syscall.SysProcAttr{Credential: owner}
	process, err := child.Start(cmd, "KILL", dir)
	Must(t, err)
	t.Cleanup(func() { process.Stop(syscall.SIGKILL) })

	addr := fmt.Sprint("127.0.0.1:", port)
	awaitStart(t, "pgbouncer", process, log.Name(), func() error {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			return err
		}
		return conn.Close()
	})
	return WithHost(databaseURL, addr)
}

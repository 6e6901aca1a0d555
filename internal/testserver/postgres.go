package testserver

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/trendline/trendline/internal/platform/child"
)

// Postgres is a running PostgreSQL server.
type Postgres struct {
	Addr string // host:port

	bin, dir  string
	settings  []string
	args      []string
	owner     *syscall.Credential
	process   *child.Process
	databases atomic.Int64
}

var common struct {
	sync.Mutex
	server *Postgres
	citus  *Citus
}

// PostgresURL returns a new, empty database on a server that the whole test
// binary shares. That server does not fsync. With TRENDLINE_TEST_CITUS set, it is a Citus cluster.
func PostgresURL(t testing.TB) string {
	t.Helper()
	common.Lock()
	defer common.Unlock()
	if os.Getenv("TRENDLINE_TEST_CITUS") != "" {
		if common.citus == nil {
			common.citus = startCitus(t, startPostgres)
		}
		return common.citus.NewDatabase(t)
	}
	if common.server == nil {
		common.server = startPostgres(t, "fsync=off", "full_page_writes=off", "max_connections=300")
	}
	return common.server.NewDatabase(t)
}

// StartPostgres starts a durable server that one test owns. Settings are
// written as "name=value".
func StartPostgres(t testing.TB, settings ...string) *Postgres {
	t.Helper()
	p := startPostgres(t, settings...)
	t.Cleanup(p.remove)
	return p
}

func startPostgres(t testing.TB, settings ...string) *Postgres {
	t.Helper()
	p := newPostgres(t, settings)
	p.run(t, "initdb", "-D", "data", "-U", "trendline", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	p.Restart(t)
	return p
}

// newPostgres returns a server that has a port and an empty folder.
func newPostgres(t testing.TB, settings []string) *Postgres {
	t.Helper()
	initdb, err := filepath.EvalSymlinks(Program(t, "initdb"))
	Must(t, err)
	port := strconv.Itoa(ReservePort(t))
	p := &Postgres{Addr: "127.0.0.1:" + port, bin: filepath.Dir(initdb), settings: settings}
	p.dir, p.owner = unprivilegedDir(t, "trendline-pg-")
	p.args = []string{"-D", "data", "-h", "127.0.0.1", "-p", port, "-k", ""}
	for _, s := range settings {
		p.args = append(p.args, "-c", s)
	}
	return p
}

// unprivilegedDir makes a folder for a server that refuses to run as root. The
// owner is who must run that server, or nil for the current user.
func unprivilegedDir(t testing.TB, prefix string) (dir string, owner *syscall.Credential) {
	t.Helper()
	dir, err := os.MkdirTemp("", prefix)
	Must(t, err)
	if os.Geteuid() != 0 {
		return dir, nil
	}
	nobody, err := user.Lookup("nobody")
	Must(t, err)
	uid, _ := strconv.ParseUint(nobody.Uid, 10, 32)
	gid, _ := strconv.ParseUint(nobody.Gid, 10, 32)
	Must(t, os.Chown(dir, int(uid), int(gid)))
	return dir, &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

func (p *Postgres) remove() {
	p.Kill()
	_ = os.RemoveAll(p.dir)
}

func (p *Postgres) run(t testing.TB, name string, args ...string) {
	t.Helper()
	if out, err := p.command(name, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
}

func (p *Postgres) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.bin, name), args...)
	cmd.Dir = p.dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.owner}
	return cmd
}

// Pid returns the process id of the server, which is the parent of all its backends.
func (p *Postgres) Pid() int { return p.process.Pid() }

// Kill ends the server without a checkpoint, as a crash would.
func (p *Postgres) Kill() {
	if p.process != nil {
		p.process.Stop(syscall.SIGQUIT)
	}
}

// Restart kills the server and starts it again on the same port and data.
func (p *Postgres) Restart(t testing.TB) {
	t.Helper()
	p.Kill()
	log, err := os.Create(filepath.Join(p.dir, "log"))
	Must(t, err)
	defer log.Close()
	cmd := p.command("postgres", p.args...)
	cmd.Stderr = log
	p.process, err = child.Start(cmd, "QUIT", p.dir)
	Must(t, err)
	awaitStart(t, "postgres", p.process, log.Name(), func() error { return p.exec("SELECT 1") })
}

// AlterSystem changes a setting of the running server, written as "name = value", and has the server reload
// its configuration. Sessions take up the new value a moment later.
func (p *Postgres) AlterSystem(t testing.TB, setting string) {
	t.Helper()
	Must(t, p.exec("ALTER SYSTEM SET "+setting))
	Must(t, p.exec("SELECT pg_reload_conf()"))
}

// NewDatabase creates a database and returns its URL.
func (p *Postgres) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprintf("test%d", p.databases.Add(1))
	Must(t, p.exec("CREATE DATABASE "+name))
	return p.url(name)
}

func (p *Postgres) url(database string) string {
	return "postgres://trendline@" + p.Addr + "/" + database + "?sslmode=disable"
}

// URL returns databaseURL with this server's address in place of its own.
func (p *Postgres) URL(databaseURL string) string { return WithHost(databaseURL, p.Addr) }

// WithHost returns a URL from this package with other hosts, each as host:port.
func WithHost(databaseURL string, hosts ...string) string {
	user, rest, _ := strings.Cut(databaseURL, "@")
	_, database, _ := strings.Cut(rest, "/")
	return user + "@" + strings.Join(hosts, ",") + "/" + database
}

// exec runs a statement, and scans its one row into dest if that is given.
func (p *Postgres) exec(statement string, dest ...any) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, p.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if len(dest) > 0 {
		return conn.QueryRow(ctx, statement).Scan(dest...)
	}
	_, err = conn.Exec(ctx, statement)
	return err
}

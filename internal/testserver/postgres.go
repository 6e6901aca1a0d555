package testserver

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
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
	args      []string
	owner     *syscall.Credential
	process   *child.Process
	databases atomic.Int64
}

var common struct {
	sync.Mutex
	server *Postgres
}

// PostgresURL returns a new, empty database on a server that the whole test
// binary shares. That server does not fsync.
func PostgresURL(t testing.TB) string {
	t.Helper()
	common.Lock()
	defer common.Unlock()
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
	t.Cleanup(func() {
		p.Kill()
		_ = os.RemoveAll(p.dir)
	})
	return p
}

func startPostgres(t testing.TB, settings ...string) *Postgres {
	t.Helper()
	initdb, err := filepath.EvalSymlinks(Program(t, "initdb"))
	Must(t, err)
	p := &Postgres{bin: filepath.Dir(initdb)}
	p.dir, err = os.MkdirTemp("", "trendline-pg-")
	Must(t, err)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root.
		nobody, err := user.Lookup("nobody")
		Must(t, err)
		uid, _ := strconv.ParseUint(nobody.Uid, 10, 32)
		gid, _ := strconv.ParseUint(nobody.Gid, 10, 32)
		p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		Must(t, os.Chown(p.dir, int(uid), int(gid)))
	}
	cmd := p.command("initdb", "-D", "data", "-U", "trendline", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	port := ReservePort(t)
	p.Addr = "127.0.0.1:" + strconv.Itoa(port)
	p.args = []string{"-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(port), "-k", ""}
	for _, s := range settings {
		p.args = append(p.args, "-c", s)
	}
	p.Restart(t)
	return p
}

func (p *Postgres) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.bin, name), args...)
	cmd.Dir = p.dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.owner}
	return cmd
}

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
	Eventually(t, func() error {
		select {
		case <-p.process.Done():
			text, _ := os.ReadFile(log.Name())
			t.Fatalf("postgres ended: %s", text)
		default:
		}
		return p.exec("SELECT 1")
	})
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

func (p *Postgres) exec(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, p.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

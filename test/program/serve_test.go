package program

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

func TestThePrivateRedisEndsWithTheServer(t *testing.T) {
	t.Parallel()
	path := "PATH=" + filepath.Dir(testserver.Program(t, "redis-server")) + ":/usr/bin:/bin"
	dir, err := os.MkdirTemp("/tmp", "tl") // short, so that the socket fits in it
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	for i, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		in := serve(t, dir, []string{path}, servertest.Binary(t), "serve")
		contains(t, in.greeting, "SQLite and a private redis-server")
		if i == 0 {
			in.mainJob()
			out, _ := output(dir, []string{"TRENDLINE_ADDR=127.0.0.1:0"}, servertest.Binary(t), "serve")
			contains(t, out, "another instance is using")
		}
		in.mainJobShows()
		sockets, _ := filepath.Glob(filepath.Join(dir, "data", "redis-*", "socket"))
		if len(sockets) != 1 {
			t.Fatalf("sockets: %v", sockets)
		}
		client := redis.NewClient(&redis.Options{Network: "unix", Addr: sockets[0]})
		pid, err := strconv.Atoi(client.InfoMap(t.Context(), "server").Item("Server", "process_id"))
		must(t, errors.Join(err, client.Close()))

		if status := in.Stop(signal); signal == syscall.SIGTERM && status != 0 {
			t.Errorf("exit status %d\n%s", status, in.log())
		}
		testserver.Eventually(t, func() error {
			state, _ := output("", nil, "ps", "-o", "stat=", "-p", strconv.Itoa(pid))
			if _, err := os.Stat(filepath.Dir(sockets[0])); err == nil || (state != "" && !strings.Contains(state, "Z")) {
				return errors.New("Redis or its folder is still there") //nolint:staticcheck // a name
			}
			return nil
		})
	}
}

func TestWithoutRedisItImitatesOneAndWarns(t *testing.T) {
	t.Parallel()
	in := serve(t, t.TempDir(), []string{"PATH=" + t.TempDir()}, servertest.Binary(t), "serve")
	contains(t, in.log(), "first try only")
	in.mainJob()
	for _, query := range []string{"by=decay", "window=24h", "window=7d&by=decay&half_life=1h"} {
		in.await("/v1/trending?"+query, `"display":"#Eid"`)
	}
	in.send("GET /v1/topk?by=rising", "")
	in.await("/v1/status", `"up":true`)
}

func TestTLSAndTokens(t *testing.T) {
	t.Parallel()
	trusting := httptest.NewTLSServer(nil) // lends its certificate, and a client that trusts it
	defer trusting.Close()
	dir, pair := t.TempDir(), trusting.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "cert"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "key"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	env := []string{"TRENDLINE_API_KEYS=" + strings.Repeat("k", 32), "TRENDLINE_JWT_SECRET=" + strings.Repeat("s", 32)}
	in := serve(t, dir, env, servertest.Binary(t), "serve", "--tls-cert=cert", "--tls-key=key")
	token := strings.TrimSpace(succeed(t, dir, env, servertest.Binary(t), "token", "ada"))
	for user, want := range map[string]int{"ada": 200, "bob": 403} {
		resp, err := trusting.Client().Get(in.url + "/v1/users/" + user + "/home/stream?access_token=" + token)
		must(t, err)
		resp.Body.Close()
		if resp.StatusCode != want || resp.TLS == nil {
			t.Errorf("%s: got %d, TLS %v", user, resp.StatusCode, resp.TLS != nil)
		}
	}
}

func TestMistakesGetAdvice(t *testing.T) {
	t.Parallel()
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer busy.Close()
	for _, row := range []struct{ env, args, want string }{
		{"TRENDLINE_REDIS_ULR=hunter2", "serve", "did you mean TRENDLINE_REDIS_URL?"},
		{"", "serve --redis-ulr=hunter2", `did you mean "--redis-url"`},
		{"", "sevre", `did you mean "serve"`},
		{"TRENDLINE_API_KEY=hunter2", "serve", "did you mean TRENDLINE_API_KEYS?"},
		{"TRENDLINE_API_KEYS=hunter2", "serve", "needs at least 32"},
		{"TRENDLINE_JWT_SECRET=hunter2", "serve", "needs TRENDLINE_API_KEYS"},
		{"TRENDLINE_JWT_SECRET=hunter2", "token ada", "needs at least 32"},
		{"TRENDLINE_ADDR=0.0.0.0:0", "serve", "set TRENDLINE_API_KEYS"},
		{"TRENDLINE_ADDR=" + busy.Addr().String(), "serve", "--addr"},
		{"TRENDLINE_RATE_LIMIT_READ=600", "serve", "600/1m"},
		{"TRENDLINE_CORS_ORIGINS=app.example.com", "serve", "https://app.example.com"},
		{"TRENDLINE_DATABASE_URL=mysql://me:hunter2@127.0.0.1/db", "serve", "postgres://"},
	} {
		env := strings.Fields("TRENDLINE_ADDR=127.0.0.1:0 " + row.env)
		out, err := output(t.TempDir(), env, append([]string{servertest.Binary(t)}, strings.Fields(row.args)...)...)
		if err == nil || !strings.Contains(out, row.want) || strings.Contains(out, "hunter2") {
			t.Errorf("%s %s: got %v %q, want %q", row.env, row.args, err, out, row.want)
		}
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	t.Parallel()
	binary := servertest.Binary(t)
	contains(t, succeed(t, "", nil, binary, "--version"), "trendline ")
	complete := func(words string) string {
		return succeed(t, "", nil, "bash", "-c", `source <("$0" completion bash); COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]}-1))
			_trendline; echo "${COMPREPLY[*]}"`, binary, words)
	}
	contains(t, complete("trendline serve --redis-"), "--redis-url --redis-prefix")
	contains(t, complete("trendline import tw"), "tweets")
	for _, command := range []string{"serve", "import", "export", "top", "demo", "recount", "token", "completion"} {
		contains(t, complete("trendline "+command[:2]), command)
		if help := succeed(t, "", nil, binary, command, "--help"); !regexp.MustCompile(`(?s)Examples?:.*trendline ` + command).MatchString(help) {
			t.Errorf("%s --help has no example:\n%s", command, help)
		}
	}
}

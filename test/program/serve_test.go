package program

import (
	"bufio"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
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
	ps := testserver.Program(t, "ps")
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
		running := func() bool {
			state, _ := output("", nil, ps, "-o", "stat=", "-p", strconv.Itoa(pid)) // ps fails when it finds none
			return state != "" && !strings.Contains(state, "Z")
		}
		if !running() {
			t.Fatalf("ps does not find the private Redis, process %d", pid)
		}

		if status := in.Stop(signal); signal == syscall.SIGTERM && status != 0 {
			t.Errorf("exit status %d\n%s", status, in.log())
		}
		testserver.Eventually(t, func() error {
			if _, err := os.Stat(filepath.Dir(sockets[0])); err == nil || running() {
				return errors.New("the private Redis or its folder is still there")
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

	for _, major := range []int{1, 2} {
		transport := trusting.Client().Transport.(*http.Transport).Clone()
		transport.ForceAttemptHTTP2 = major == 2
		streamsFreeTheirPlaces(t, &http.Client{Transport: transport}, major, in.url+"/v1/users/ada/home/stream?access_token="+token)
		transport.CloseIdleConnections()
	}
}

// streamsFreeTheirPlaces opens and leaves more streams than one user may have at once.
func streamsFreeTheirPlaces(t *testing.T, client *http.Client, major int, url string) {
	t.Helper()
	for range 20 {
		testserver.Eventually(t, func() error {
			resp, err := client.Get(url)
			must(t, err)
			defer resp.Body.Close()
			if line, _ := bufio.NewReader(resp.Body).ReadString('\n'); line != "retry: 1000\n" || resp.ProtoMajor != major {
				return fmt.Errorf("a stream on HTTP/%d got %s %s: %q", major, resp.Proto, resp.Status, line)
			}
			return nil
		})
	}
}

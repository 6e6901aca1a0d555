package program

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/trendline/trendline/internal/platform/child"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

type instance struct {
	*child.Process
	t             *testing.T
	url, greeting string
	logFile       string
}

var greeting = regexp.MustCompile(`^Trendline is at (\S+),`)

// serve runs a command that serves, in dir, and waits for it to print its URL.
func serve(t *testing.T, dir string, env []string, command ...string) *instance {
	t.Helper()
	in := &instance{t: t, logFile: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(in.logFile)
	must(t, err)
	defer log.Close()
	out, w, err := os.Pipe()
	must(t, err)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, w, log
	cmd.Env = servertest.Environ(append([]string{"TRENDLINE_ADDR=127.0.0.1:0"}, env...)...)
	in.Process, err = child.Start(cmd, "TERM", "")
	must(t, err)
	w.Close()
	t.Cleanup(func() {
		in.Stop(syscall.SIGTERM)
		out.Close()
	})
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if found := greeting.FindStringSubmatch(lines.Text()); found != nil {
			in.greeting, in.url = lines.Text(), found[1]
			return in
		}
	}
	t.Fatalf("%v did not start:\n%s", command, in.log())
	return nil
}

func (in *instance) log() string {
	text, _ := os.ReadFile(in.logFile)
	return string(text)
}

func (in *instance) call(line string, body io.Reader) (status int, reply string, err error) {
	method, path, _ := strings.Cut(line, " ")
	req, err := http.NewRequest(method, in.url+path, body)
	if err != nil {
		return 0, "", err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, "", err
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	return resp.StatusCode, string(text), err
}

func (in *instance) send(line, body string) {
	in.t.Helper()
	if status, reply, err := in.call(line, strings.NewReader(body)); err != nil || status > 299 {
		in.t.Fatalf("%s: %d %s %v\n%s", line, status, reply, err, in.log())
	}
}

func (in *instance) await(path, want string) {
	in.t.Helper()
	testserver.Eventually(in.t, func() error {
		if _, reply, _ := in.call("GET "+path, nil); !strings.Contains(reply, want) {
			return fmt.Errorf("%s lacks %s: %s\n%s", path, want, reply, in.log())
		}
		return nil
	})
}

// mainJob follows, tweets, and reads the timeline and the trend.
func (in *instance) mainJob() {
	in.t.Helper()
	in.send("PUT /v1/users/bob/following/ada", "")
	in.send("GET /v1/users/bob/home", "")
	in.send("POST /v1/tweets", `{"user_id":"ada","text":"Moon sighted #Eid"}`)
	in.send("POST /v1/events", `{"type":"hashtag","item_id":"#Eid"}`)
	in.mainJobShows()
}

func (in *instance) mainJobShows() {
	in.t.Helper()
	in.await("/v1/users/bob/home", "Moon sighted #Eid")
	in.await("/v1/topk", `"key":"eid","approx_count":2,`)
}

// output runs a command to its end.
func output(dir string, env []string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, servertest.Environ(env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func succeed(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	out, err := output(dir, env, command...)
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, out)
	}
	return out
}

var must = testserver.Must

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("want %q in:\n%s", want, text)
	}
}

package redisconn

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
)

func TestRefusalNamesTheRight(t *testing.T) {
	server := testserver.StartRedis(t)
	for rule, want := range map[string]string{
		"~tl:* +@all -@dangerous":                       "",
		"~tl:{* ~tl:topk:* ~tl:home:* ~tl:rate:* +@all": "",
		"~tl:* +@all -@scripting":                       "rights +@scripting (",
		"~tl:* +@all -evalsha":                          "rights +evalsha (",
		"~tl:* +@all -script":                           "rights +script|load (",
		"~tl:* +@all -@transaction -zincrby":            "rights +multi +exec +zincrby (",
		"~other:* +@all":                                "rights ~tl:* (",
		"~tl:home:* +@all":                              "rights ~tl:* (",
		"%R~tl:* +@all":                                 "rights ~tl:* (",
		"~tl:* +@all -ping":                             "+ping",
	} {
		server.SetUser("reset on >hunter2 " + rule)
		c, err := Open(t.Context(), server.UserURL("hunter2"), "tl", quiet)
		if err == nil {
			c.Close()
		}
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2")) {
			t.Errorf("%s: got %v, want %q", rule, err, want)
		}
	}
	if keys := server.Client().DBSize(t.Context()).Val(); keys != 0 {
		t.Errorf("the checks left %d keys", keys)
	}
}

func TestRightDeniedInsideAScriptOpensTheBreaker(t *testing.T) {
	server := testserver.StartRedis(t)
	server.SetUser("on >hunter2 ~tl:* +@all")
	c, err := Open(t.Context(), server.UserURL("hunter2"), "tl", quiet)
	testserver.Must(t, err)
	defer c.Close()
	server.SetUser("-zincrby")
	testserver.Eventually(t, func() error {
		if err := c.Client.Eval(t.Context(), "return redis.call('ZINCRBY', KEYS[1], 1, 'a')", []string{"tl:a"}).Err(); !errors.Is(err, errRefused) {
			return errors.Join(errors.New("the script still reaches Redis"), err)
		}
		return nil
	})
	if err := c.Refusal(); err == nil || !strings.Contains(err.Error(), "+zincrby") {
		t.Fatalf("the refusal is %v", err)
	}
	server.SetUser("+zincrby")
	testserver.Eventually(t, func() error { return errors.Join(c.Refusal(), c.Client.Ping(t.Context()).Err()) })
}

func TestEveryCommandOfTheScriptsIsChecked(t *testing.T) {
	scripts, _ := filepath.Glob(filepath.Join(testserver.Root(), "scripts", "lua", "*.lua"))
	if len(scripts) == 0 {
		t.Fatal("no scripts were found")
	}
	command := regexp.MustCompile(`(?:call|in_chunks)\('([A-Z]+)'`)
	for _, script := range scripts {
		text, err := os.ReadFile(script)
		testserver.Must(t, err)
		for _, found := range command.FindAllStringSubmatch(string(text), -1) {
			if !slices.ContainsFunc(neededCalls, func(call string) bool { return strings.EqualFold(strings.Fields(call)[0], found[1]) }) {
				t.Errorf("%s calls %s, which neededCalls in rights.go lacks", filepath.Base(script), found[1])
			}
		}
	}
}

func TestClusterThatWasDownAtTheStartIsNotHealthy(t *testing.T) {
	server := testserver.StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", strconv.Itoa(testserver.ReservePort(t)))
	server.Kill()
	c, err := Open(t.Context(), server.URL(), "tl", quiet)
	testserver.Must(t, err)
	defer c.Close()
	server.Restart()
	testserver.Eventually(t, func() error { return c.Client.Ping(t.Context()).Err() })
	if _, err := c.Health(t.Context()); err == nil || !strings.Contains(err.Error(), "addr=") {
		t.Fatalf("got %v", err)
	}
}

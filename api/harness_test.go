package api_test

import (
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/trendline/trendline/internal/platform/access"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

const (
	key    = "first-server-key-0123456789abcdefgh"
	oldKey = "older-server-key-0123456789abcdefgh"
	secret = "token-secret-0123456789abcdefghijkl"
)

var noon = time.Date(2026, 3, 19, 12, 0, 30, 0, time.UTC)

// caller sends requests with fixed headers, and holds every reply to the OpenAPI document.
type caller struct {
	t       testing.TB
	server  *server.Server
	clock   *testserver.Clock
	headers map[string]string
}

func start(t testing.TB, adjust func(*config.Settings)) caller {
	clock := testserver.NewClock(noon)
	return caller{t: t, server: servertest.Start(t, adjust, clock), clock: clock}
}

func locked(s *config.Settings) { s.APIKeys, s.JWTSecret = []string{oldKey, key}, secret }

func (c caller) with(name, value string) caller {
	headers := map[string]string{}
	for k, v := range c.headers {
		headers[k] = v
	}
	headers[name], c.headers = value, headers
	return c
}

func (c caller) bearing(credential string) caller {
	return c.with("Authorization", "Bearer "+credential)
}

func (c caller) token(user string) string {
	token, err := access.Sign(secret, user, c.clock.Now().Add(time.Hour))
	if err != nil {
		c.t.Fatal(err)
	}
	return token
}

func (c caller) sync() {
	c.t.Helper()
	if err := c.server.Sync(c.t.Context()); err != nil {
		c.t.Fatal(err)
	}
}

type reply struct {
	status int
	header http.Header
	raw    []byte
	json   any
}

// open sends "METHOD /path" and leaves the reply's body to be read.
func (c caller) open(line, body string) *http.Response {
	c.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	req, err := http.NewRequestWithContext(c.t.Context(), method, c.server.URL+path, strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	for name, value := range c.headers {
		req.Header.Set(name, value)
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		c.t.Fatal(err)
	}
	return resp
}

func (c caller) do(line, body string) reply {
	c.t.Helper()
	resp := c.open(line, body)
	defer resp.Body.Close()
	r := reply{status: resp.StatusCode, header: resp.Header}
	kind, _, _ := strings.Cut(resp.Header.Get("Content-Type"), ";")
	if kind != "text/event-stream" {
		r.raw, _ = io.ReadAll(resp.Body)
	}
	if kind == "application/json" || kind == "application/problem+json" {
		if err := json.Unmarshal(r.raw, &r.json); err != nil {
			c.t.Fatalf("%s: %v in %s", line, err, r.raw)
		}
	}
	c.conform(resp.Request, r, kind)
	return r
}

func (c caller) want(status int, line, body string) reply {
	c.t.Helper()
	r := c.do(line, body)
	if r.status != status {
		c.t.Fatalf("%.200s: got %d %s, want %d", line, r.status, r.raw, status)
	}
	return r
}

// at walks the reply's JSON by names and indexes.
func (r reply) at(path ...any) any {
	value := r.json
	for _, step := range path {
		if name, ok := step.(string); ok {
			value = value.(map[string]any)[name]
		} else {
			value = value.([]any)[step.(int)]
		}
	}
	return value
}

// column joins one field of every object in a list.
func (r reply) column(list, field string) string {
	var values []string
	for i := range r.at(list).([]any) {
		values = append(values, r.at(list, i, field).(string))
	}
	return strings.Join(values, " ")
}

// document is openapi.yaml with every object closed, so that a field that it lacks is noticed.
var document = sync.OnceValue(func() *openapi3.T {
	doc, err := openapi3.NewLoader().LoadFromFile("openapi.yaml")
	if err != nil {
		panic(err)
	}
	for _, schema := range doc.Components.Schemas {
		if len(schema.Value.Properties) > 0 {
			schema.Value.WithoutAdditionalProperties()
		}
	}
	return doc
})

var pathParam = regexp.MustCompile(`\{(\w+)\}`)

func (c caller) conform(req *http.Request, r reply, kind string) {
	c.t.Helper()
	for path, item := range document().Paths.Map() {
		operation := item.GetOperation(req.Method)
		if operation == nil || !regexp.MustCompile("^"+pathParam.ReplaceAllString(path, "[^/]+")+"$").MatchString(req.URL.EscapedPath()) {
			continue
		}
		described := operation.Responses.Status(r.status)
		if r.status >= 400 {
			described = operation.Responses.Default()
		}
		if described == nil || (kind != "" && described.Value.Content[kind] == nil) {
			c.t.Fatalf("%s %s: the document has no %d reply of type %q", req.Method, path, r.status, kind)
		}
		if r.json != nil {
			if err := described.Value.Content[kind].Schema.Value.VisitJSON(r.json); err != nil {
				c.t.Fatalf("%s %s: the reply is not as documented: %v", req.Method, path, err)
			}
		}
	}
}

func equal(t testing.TB, what string, got, want any) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

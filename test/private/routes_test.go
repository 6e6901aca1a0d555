package private

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
)

const (
	// The test checks this reason: each of these routes must refuse a user's token.
	serversOnly = "only a server key or a moderator may call it, and it has no viewer"
	static      = "it says nothing of any user"
)

// exempt lists the routes that the model does not call, and why they show no user's data to another.
var exempt = map[string]string{
	"GET /":                       static,
	"GET /assets/{}":              static,
	"GET /openapi.json":           static,
	"GET /healthz":                static,
	"GET /readyz":                 static,
	"GET /v1/categories":          "it has only the names of categories",
	"GET /v1/stories":             "the model's tweets are too short to make one, so TestStoriesArePrivate in the package api covers it",
	"GET /metrics":                serversOnly,
	"GET /v1/status":              serversOnly,
	"GET /debug/pprof/":           serversOnly,
	"GET /debug/pprof/{}":         serversOnly,
	"POST /v1/events":             serversOnly,
	"POST /v1/events/retractions": serversOnly,
	"GET /v1/categories/{}":       serversOnly,
	"PUT /v1/categories/{}":       serversOnly,
	"DELETE /v1/categories/{}":    serversOnly,
	"GET /v1/blocklist":           serversOnly,
	"PUT /v1/blocklist":           serversOnly,
	"DELETE /v1/blocklist":        serversOnly,
	"GET /v1/webhooks":            serversOnly,
	"GET /v1/webhooks/{}":         serversOnly,
	"PUT /v1/webhooks/{}":         serversOnly,
	"DELETE /v1/webhooks/{}":      serversOnly,
	"POST /v1/import/{}":          serversOnly,
	"GET /v1/export/{}":           serversOnly,
}

// TestEveryRouteIsCovered plays the whole deck and makes every read. It then asks the instances'
// own metrics which routes were called.
func TestEveryRouteIsCovered(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, testserver.SQLiteURL(t), 0)
	for _, r := range tr.reads(users[0], users[:1], tr.model.home(users[0])) {
		tr.check(users[0], r())
	}
	tr.watched(func() {})
	tr.readInbox(users[0])
	tr.checkDiscovery(users[0], true)
	tr.checkTrends()
	for _, c := range tr.newDeck() {
		tr.do(c())
	}
	tr.do(erase(del, "", users[0]))

	called, routes := tr.calledRoutes(), tr.declaredRoutes()
	for _, route := range slices.Sorted(maps.Keys(routes)) {
		if called[route] == (exempt[route] != "") {
			t.Errorf("%s must be either called by the model or exempt: called %v, exempt %q", route, called[route], exempt[route])
		}
	}
	for route := range called {
		if !routes[route] {
			t.Errorf("%s was called, but not found among the routes", route)
		}
	}
	for route, reason := range exempt {
		if method, path, _ := strings.Cut(route, " "); !routes[route] {
			t.Errorf("%s is exempt, but is not a route", route)
		} else if reason == serversOnly {
			tr.ask(request{to: tr.instances[0], user: users[1], method: method, path: strings.ReplaceAll(path, "{}", "tweets")}, forbidden)
		}
	}
}

var (
	parameter = regexp.MustCompile(`[:*]\w+|\{\w+\}`)
	measured  = regexp.MustCompile(`request_duration_seconds_count\{method="(\w+)",route="([^"]+)",status="(\d+)"`)
	declared  = regexp.MustCompile(`method: (\w+),\s+path: +"([^"]+)"`)
)

func routeName(method, path string) string {
	if method = strings.ToUpper(method); method == "DEL" {
		method = del
	}
	return method + " " + parameter.ReplaceAllString(path, "{}")
}

// calledRoutes counts a read only if it was answered, and a write even if the model had it refused.
func (tr *trial) calledRoutes() map[string]bool {
	called := map[string]bool{}
	tr.must(await(func() error { // A stream is measured only when its end has reached the server.
		for _, instance := range tr.instances {
			_, text, err := tr.sendRaw(request{to: instance, method: get, path: "/metrics"})
			if err != nil {
				return err
			}
			for _, match := range measured.FindAllStringSubmatch(string(text), -1) {
				if match[2] != "/metrics" && (match[1] != get || match[3] == "200") {
					called[routeName(match[1], match[2])] = true
				}
			}
		}
		if !called["GET /v1/users/{}/home/stream"] {
			return errors.New("no stream has been measured")
		}
		return nil
	}))
	return called
}

// declaredRoutes returns the routes in the source of the package api, and those of the OpenAPI document.
func (tr *trial) declaredRoutes() map[string]bool {
	routes := map[string]bool{}
	files, err := filepath.Glob(filepath.Join(testserver.Root(), "api", "*.go"))
	tr.must(err)
	for _, file := range where(files, func(name string) bool { return !strings.HasSuffix(name, "_test.go") }) {
		source, err := os.ReadFile(file)
		tr.must(err)
		for _, match := range declared.FindAllStringSubmatch(string(source), -1) {
			routes[routeName(match[1], match[2])] = true
		}
	}
	for path, item := range tr.ask(request{to: tr.instances[0], method: get, path: "/openapi.json"}, ok)["paths"].(object) {
		for method := range item.(object) {
			if slices.Contains([]string{get, post, put, patch, del}, strings.ToUpper(method)) {
				routes[routeName(method, path)] = true
			}
		}
	}
	return routes
}

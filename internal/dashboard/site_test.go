package dashboard_test

import (
	"context"
	_ "embed"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/cli/client"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

const (
	key    = "a-server-key-of-at-least-32-bytes"
	secret = "a-token-secret-of-at-least-32-bytes"
	// everything stands for all the paths of the API.
	everything = "/v1/"
)

//go:embed testdata/probe.js
var probe string

// A site is a real server behind a proxy that can answer a route in its place.
// It runs on the real clock, as the browser does.
type site struct {
	t      *testing.T
	url    string
	server *server.Server
	api    *client.Client // bypasses the proxy
	proxy  http.Handler
	mu     sync.Mutex
	canned map[string]http.HandlerFunc
	open   map[*http.Request]context.CancelFunc
	asked  map[string]int
}

func withKey(s *config.Settings) { s.APIKeys, s.JWTSecret = []string{key}, secret }

// startSite starts a site. adjust may be nil.
func startSite(t *testing.T, adjust func(*config.Settings)) *site {
	t.Helper()
	var settings config.Settings
	srv := servertest.Start(t, func(s *config.Settings) {
		if adjust != nil {
			adjust(s)
		}
		settings = *s
	}, nil)
	api, err := client.New(srv.URL, strings.Join(settings.APIKeys, ""))
	testserver.Must(t, err)
	target, err := url.Parse(srv.URL)
	testserver.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusServiceUnavailable) }

	s := &site{t: t, server: srv, api: api, proxy: proxy, canned: map[string]http.HandlerFunc{}, open: map[*http.Request]context.CancelFunc{}, asked: map[string]int{}}
	s.canned["/assets/main.js"] = func(w http.ResponseWriter, r *http.Request) {
		script := httptest.NewRecorder()
		proxy.ServeHTTP(script, r)
		w.Header().Set("Content-Type", script.Header().Get("Content-Type"))
		_, _ = io.WriteString(w, probe+script.Body.String())
	}
	front := httptest.NewServer(s)
	t.Cleanup(front.Close)
	s.url = front.URL
	return s
}

func covers(path string, r *http.Request) bool {
	return path == r.URL.Path || path == everything && strings.HasPrefix(r.URL.Path, everything)
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handler := s.proxy
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	s.mu.Lock()
	s.asked[r.URL.Path]++
	s.open[r] = cancel
	for path, canned := range s.canned {
		if covers(path, r) {
			handler = canned
		}
	}
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.open, r)
	}()
	handler.ServeHTTP(w, r.WithContext(ctx))
}

// handle makes the proxy handle a path itself, and breaks off any request for it that is under way.
func (s *site) handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.canned[path] = handler
	for r, cancel := range s.open {
		if covers(path, r) {
			cancel()
		}
	}
}

func (s *site) answer(path string, status int, body string) {
	s.handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

// drop closes the connection of each request for a path, without an answer.
func (s *site) drop(path string) {
	s.handle(path, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
}

// stall keeps the requests for a path waiting until resume is called.
func (s *site) stall(path string) (resume func()) {
	stalled, resume := context.WithCancel(s.t.Context())
	s.handle(path, func(w http.ResponseWriter, r *http.Request) {
		<-stalled.Done()
		s.proxy.ServeHTTP(w, r)
	})
	return resume
}

// loseReplies lets the server act on the requests for a path, and answers 503.
func (s *site) loseReplies(path string) {
	s.handle(path, func(w http.ResponseWriter, r *http.Request) {
		s.proxy.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusServiceUnavailable)
	})
}

// restore hands a path back to the server.
func (s *site) restore(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.canned, path)
}

func (s *site) timesAsked(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked[path]
}

type object = map[string]any

func (s *site) send(method, path string, body any) {
	s.t.Helper()
	if err := s.api.Send(s.t.Context(), method, path, body, nil); err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) count(category, item string, n int, ago time.Duration) {
	s.t.Helper()
	s.send("POST", "/v1/events", object{"type": category, "item_id": item, "count": n, "timestamp": time.Now().Add(-ago).Unix()})
}

func (s *site) tweet(user, text string) {
	s.t.Helper()
	s.send("POST", "/v1/tweets", object{"user_id": user, "text": text})
}

// oldTweet posts in the past, so that its place in a list is certain, and returns its id.
func (s *site) oldTweet(user, text string, ago time.Duration) string {
	s.t.Helper()
	var posted struct{ ID string }
	testserver.Must(s.t, s.api.Send(s.t.Context(), "POST", "/v1/tweets", object{"user_id": user, "text": text, "created_at": time.Now().Add(-ago).Unix()}, &posted))
	return posted.ID
}

// sync returns once all that was sent is counted and delivered.
func (s *site) sync() {
	s.t.Helper()
	testserver.Must(s.t, s.server.Sync(s.t.Context()))
}

func (s *site) follow(user, other string) {
	s.t.Helper()
	s.send("PUT", "/v1/users/"+url.PathEscape(user)+"/following/"+url.PathEscape(other), nil)
}

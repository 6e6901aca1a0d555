package dashboard_test

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/cli/client"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server/servertest"
)

const key = "a-server-key-of-at-least-32-bytes"

// A site is a real server behind a proxy that can answer a route in its place.
// It runs on the real clock, as the browser does.
type site struct {
	t      *testing.T
	url    string
	api    *client.Client // bypasses the proxy
	proxy  http.Handler
	mu     sync.Mutex
	canned map[string]http.HandlerFunc
	open   map[*http.Request]context.CancelFunc
	asked  map[string]int
}

func startSite(t *testing.T, apiKey string) *site {
	t.Helper()
	srv := servertest.Start(t, func(s *config.Settings) {
		if apiKey != "" {
			s.APIKeys = []string{apiKey}
		}
	}, nil)
	api, err := client.New(srv.URL, apiKey)
	if err != nil {
		t.Fatal(err)
	}
	target, err := url.Parse(srv.URL)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusServiceUnavailable) }

	s := &site{t: t, api: api, proxy: proxy, canned: map[string]http.HandlerFunc{}, open: map[*http.Request]context.CancelFunc{}, asked: map[string]int{}}
	front := httptest.NewServer(s)
	t.Cleanup(front.Close)
	s.url = front.URL
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handler := s.proxy
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	s.mu.Lock()
	s.asked[r.URL.Path]++
	s.open[r] = cancel
	if canned := s.canned[r.URL.Path]; canned != nil {
		handler = canned
	}
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.open, r)
	}()
	handler.ServeHTTP(w, r.WithContext(ctx))
}

// answer makes the proxy answer a path itself, and breaks off any request for
// it that is under way.
func (s *site) answer(path string, status int, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.canned[path] = func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
	for r, cancel := range s.open {
		if r.URL.Path == path {
			cancel()
		}
	}
}

// loseReplies lets the server act on the requests for a path, and answers 503.
func (s *site) loseReplies(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.canned[path] = func(w http.ResponseWriter, r *http.Request) {
		s.proxy.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusServiceUnavailable)
	}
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

// oldTweet posts in the past, so that its place in a list is certain.
func (s *site) oldTweet(user, text string, ago time.Duration) {
	s.t.Helper()
	s.send("POST", "/v1/tweets", object{"user_id": user, "text": text, "created_at": time.Now().Add(-ago).Unix()})
}

func (s *site) follow(user, other string) {
	s.t.Helper()
	s.send("PUT", "/v1/users/"+url.PathEscape(user)+"/following/"+url.PathEscape(other), nil)
}

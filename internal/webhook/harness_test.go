package webhook_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/tidwall/gjson"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

const secret = "whsec_dGhpcyBpcyBhIHNlY3JldCBvZiB0aGUgdGVzdHM="

var (
	noon = time.Date(2026, 3, 19, 12, 0, 30, 0, time.UTC)
	must = testserver.Must
)

// eachStore runs a test on SQLite, on PostgreSQL, and through a PgBouncer in transaction mode.
func eachStore(t *testing.T, test func(t *testing.T, url string)) {
	t.Parallel()
	pooled := func(t testing.TB) string {
		return testserver.StartPgBouncer(t, testserver.PostgresURL(t), "pool_mode=transaction")
	}
	for name, url := range map[string]func(testing.TB) string{"sqlite": testserver.SQLiteURL, "postgres": testserver.PostgresURL, "pgbouncer": pooled} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, url(t))
		})
	}
}

// site is an instance, with what another needs to join it.
type site struct {
	*server.Server
	t                        *testing.T
	url                      string
	clock                    *testserver.Clock
	database, redis, archive string
}

func newSite(t *testing.T, database, role string) site {
	redis := testserver.StartRedis(t).URL() + "?read_timeout=1m"
	return site{t: t, clock: testserver.NewClock(noon), database: database, redis: redis, archive: "file://" + t.TempDir()}.another(role)
}

func (s site) another(role string) site {
	s.Server = servertest.Start(s.t, func(set *config.Settings) {
		set.DatabaseURL, set.RedisURL, set.ArchiveURL, set.Role, set.DatabasePool = s.database, s.redis, s.archive, role, 8
	}, s.clock)
	s.url = s.URL
	return s
}

// do sends "METHOD /path", which must succeed.
func (s site) do(line, body string, args ...any) gjson.Result {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(fmt.Sprintf(body, args...)))
	must(s.t, err)
	reply, err := http.DefaultClient.Do(request)
	must(s.t, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	if must(s.t, err); reply.StatusCode >= 300 {
		s.t.Fatalf("%s: %d %s", line, reply.StatusCode, text)
	}
	return gjson.Result{Type: gjson.JSON, Raw: string(text)}
}

func (s site) define(name string, r *receiver, events ...string) {
	s.t.Helper()
	list, _ := json.Marshal(events)
	s.do("PUT /v1/webhooks/"+name, `{"url": %q, "secret": %q, "events": %s}`, r.URL, secret, list)
}

func (s site) say(user, text string) string {
	s.t.Helper()
	return s.do("POST /v1/tweets", `{"user_id": %q, "text": %q}`, user, text).Get("id").Str
}

func (s site) sync() {
	s.t.Helper()
	must(s.t, s.Sync(s.t.Context()))
}

// query runs a statement on the site's database, and returns the values of its one column.
func (s site) query(statement string) string {
	s.t.Helper()
	db, err := sqldb.Open(s.t.Context(), s.database)
	must(s.t, err)
	defer db.Close()
	values, err := sqldb.Column[string](s.t.Context(), db.Write, statement)
	must(s.t, err)
	return strings.Join(values, " ")
}

// awaitRows waits until a query gives some values.
func (s site) awaitRows(query, want string) {
	s.t.Helper()
	testserver.Eventually(s.t, func() error {
		if got := s.query(query); got != want {
			return fmt.Errorf("%s gives %q, not %q", query, got, want)
		}
		return nil
	})
}

// await waits until a field of a webhook has a value, and returns the webhook.
func (s site) await(name, field, want string) (state gjson.Result) {
	s.t.Helper()
	testserver.Eventually(s.t, func() error {
		if state = s.do("GET /v1/webhooks/"+name, ""); state.Get(field).String() != want {
			return fmt.Errorf("%s is not %s in %s", field, want, state.Raw)
		}
		return nil
	})
	return state
}

// drain returns once all that has happened is delivered.
func (s site) drain(name string) {
	s.t.Helper()
	s.sync()
	s.await(name, "backlog", "0")
}

// call is a request whose signature was right.
type call struct {
	id string
	gjson.Result
}

// receiver verifies and records its requests.
type receiver struct {
	*httptest.Server
	t     *testing.T
	mu    sync.Mutex
	calls []call
}

// newReceiver starts a receiver. answer, which may be nil, gets the number of each request, from 1.
func newReceiver(t *testing.T, answer func(n int, w http.ResponseWriter, r *http.Request)) *receiver {
	verifier, err := standardwebhooks.NewWebhook(secret)
	must(t, err)
	r := &receiver{t: t}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil { // The sender has stopped.
			return
		}
		if err := verifier.Verify(body, request.Header); err != nil || request.Header.Get("Content-Type") != "application/json" {
			t.Errorf("%v: %v", request.Header, err)
		}
		r.mu.Lock()
		r.calls = append(r.calls, call{request.Header.Get("webhook-id"), gjson.ParseBytes(body)})
		n := len(r.calls)
		if r.mu.Unlock(); answer != nil {
			answer(n, w, request)
		}
	}))
	t.Cleanup(func() {
		r.CloseClientConnections()
		r.Close()
	})
	return r
}

// await returns the calls, once there are at least n.
func (r *receiver) await(n int) (calls []call) {
	r.t.Helper()
	testserver.Eventually(r.t, func() error {
		r.mu.Lock()
		defer r.mu.Unlock()
		if calls = slices.Clone(r.calls); len(calls) < n {
			return fmt.Errorf("%d of %d calls have come: %v", len(calls), n, calls)
		}
		return nil
	})
	return calls
}

// want compares some fields of all calls so far, in any order, and forgets the calls.
func (r *receiver) want(fields string, want ...string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	var got []string
	for _, c := range r.calls {
		var values []string
		for field := range strings.FieldsSeq(fields) {
			if value := c.Get(field); value.Exists() {
				values = append(values, value.String())
			}
		}
		got = append(got, strings.Join(values, " "))
	}
	r.calls = nil
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		r.t.Fatalf("got %q, want %q", got, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

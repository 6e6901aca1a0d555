package api_test

import (
	"bytes"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/trendline/trendline/api"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

// Who may call what, written apart from the code. A route in no list must be for server keys only.
var (
	forAnyone = []string{"GET /", "GET /assets/*file", "GET /healthz", "GET /readyz", "GET /openapi.json"}
	forUsers  = []string{
		"POST /v1/tweets", "GET /v1/tweets", "GET /v1/tweets/:id", "DELETE /v1/tweets/:id", "POST /v1/tweets/:id/retweets", "GET /v1/search",
		"GET /v1/users/:id", "GET /v1/users/:id/tweets", "GET /v1/users/:id/followers", "GET /v1/users/:id/following",
		"PATCH /v1/tweets/:id", "GET /v1/tweets/:id/replies", "GET /v1/tweets/:id/thread", "GET /v1/tweets/:id/likes", "GET /v1/tweets/:id/retweets",
		"GET /v1/users", "GET /v1/users/:id/likes", "GET /v1/users/:id/groups",
		"GET /v1/groups/:id", "PUT /v1/groups/:id", "DELETE /v1/groups/:id", "GET /v1/groups/:id/tweets",
		"GET /v1/groups/:id/members", "PUT /v1/groups/:id/members/:user", "DELETE /v1/groups/:id/members/:user",
		"GET /v1/topk", "GET /v1/trending", "GET /v1/history", "GET /v1/stories", "GET /v1/categories",
	}
	forModerators = []string{"GET /v1/blocklist", "PUT /v1/blocklist", "DELETE /v1/blocklist", "PUT /v1/users/:id/suspension", "DELETE /v1/users/:id/suspension"}
	forOwner      = []string{
		"GET /v1/users/:id/home", "GET /v1/users/:id/home/stream", "GET /v1/users/:id/mutes", "GET /v1/users/:id/blocks",
		"GET /v1/users/:id/for-you", "GET /v1/users/:id/suggestions",
		"PUT /v1/users/:id/following/:target", "PUT /v1/users/:id/mutes/:target", "PUT /v1/users/:id/blocks/:target",
		"DELETE /v1/users/:id/following/:target", "DELETE /v1/users/:id/mutes/:target", "DELETE /v1/users/:id/blocks/:target",
		"PATCH /v1/users/:id", "GET /v1/users/:id/notifications", "POST /v1/users/:id/notifications/read",
		"GET /v1/users/:id/requests", "PUT /v1/users/:id/followers/:follower", "DELETE /v1/users/:id/followers/:follower",
		"PUT /v1/users/:id/likes/:tweet", "DELETE /v1/users/:id/likes/:tweet",
		"GET /v1/users/:id/bookmarks", "PUT /v1/users/:id/bookmarks/:tweet", "DELETE /v1/users/:id/bookmarks/:tweet",
		"GET /v1/users/:id/lists", "PUT /v1/users/:id/lists/:name", "DELETE /v1/users/:id/lists/:name", "GET /v1/users/:id/lists/:name/tweets",
		"GET /v1/users/:id/lists/:name/members", "PUT /v1/users/:id/lists/:name/members/:target", "DELETE /v1/users/:id/lists/:name/members/:target",
		"GET /v1/users/:id/tags", "PUT /v1/users/:id/tags/:tag", "DELETE /v1/users/:id/tags/:tag",
	}
)

func TestEveryRouteWithEveryCaller(t *testing.T) {
	t.Parallel()
	c := start(t, func(s *config.Settings) { moderated(s); s.RateLimitSignin = config.Rate{} })
	sign := func(method jwt.SigningMethod, with any, claims jwt.MapClaims) caller {
		token, err := jwt.NewWithClaims(method, claims).SignedString(with)
		if err != nil {
			t.Fatal(err)
		}
		return c.bearing(token)
	}
	good := jwt.MapClaims{"sub": "ada", "exp": noon.Unix() + 60}
	strangers := map[string]caller{
		"nobody": c, "an empty key": c.bearing(""), "a wrong key": c.bearing(key + "x"), "the secret as a key": c.bearing(secret),
		"another scheme":    c.with("Authorization", "Basic "+key),
		"an expired token":  sign(jwt.SigningMethodHS256, []byte(secret), jwt.MapClaims{"sub": "ada", "exp": noon.Unix() - 1}),
		"a token sans exp":  sign(jwt.SigningMethodHS256, []byte(secret), jwt.MapClaims{"sub": "ada"}),
		"a token sans sub":  sign(jwt.SigningMethodHS256, []byte(secret), jwt.MapClaims{"exp": noon.Unix() + 60}),
		"another's secret":  sign(jwt.SigningMethodHS256, []byte(key), good),
		"another algorithm": sign(jwt.SigningMethodHS512, []byte(secret), good),
		"an unsigned token": sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, good),
	}
	// Blocks and suspensions get a target of their own, since they would forbid other writes.
	fill := strings.NewReplacer("users/:id/suspension", "users/sam/suspension", "users/:id", "users/ada", "blocks/:target", "blocks/dee",
		":id", "1", ":tweet", "1", ":target", "cy", ":follower", "cy", ":user", "cy", ":kind", "follows", "*file", "none.js")
	for route := range api.RouteTable() {
		check := func(who string, as caller, allowed bool, refusal int) {
			status := as.do(fill.Replace(route), "").status
			if route == "PUT /v1/groups/:id" { // Any user may make a group, but not change another's.
				c.bearing(key).do("DELETE /v1/groups/1", "")
			}
			if refused := status == 401 || status == 403; status >= 500 || refused == allowed || (refused && status != refusal) {
				t.Errorf("%s by %s: got %d; allowed is %v", route, who, status, allowed)
			}
		}
		open := slices.Contains(forAnyone, route)
		public := open || slices.Contains(forUsers, route)
		for who, as := range strangers {
			check(who, as, open, 401)
		}
		check("another user", c.bearing(c.token("bob")), public, 403)
		check("the owner", c.bearing(c.token("ada")), public || slices.Contains(forOwner, route), 403)
		check("a moderator", c.moderator("mia"), public || slices.Contains(forModerators, route), 403)
		check("a key", c.bearing(key), true, 0)
		check("the older key", c.bearing(oldKey), true, 0)
	}
}

func TestATokenActsOnlyAsItself(t *testing.T) {
	t.Parallel()
	c := start(t, locked)
	ada, bob := c.bearing(c.token("ada")).with("Idempotency-Key", "same"), c.bearing(c.token("bob"))
	tweet := ada.want(201, "POST /v1/tweets", `{"text":"hello"}`)
	equal(t, "author", tweet.at("user_id"), "ada")
	equal(t, "author under the same key", bob.with("Idempotency-Key", "same").want(201, "POST /v1/tweets", `{"text":"hello"}`).at("user_id"), "bob")
	path := "/v1/tweets/" + tweet.at("id").(string)
	bob.want(403, "POST /v1/tweets", `{"user_id":"ada","text":"x"}`)
	bob.want(403, "POST /v1/tweets", `{"text":"x","created_at":"2020-01-01T00:00:00Z"}`)
	bob.want(403, "POST /v1/tweets", `{"text":"x","external_id":"p1"}`)
	bob.want(403, "POST "+path+"/retweets", `{"user_id":"ada"}`)
	bob.want(403, "DELETE "+path, "")
	bob.want(403, "GET /v1/topk?exact=true", "")
	equal(t, "retweeter", bob.want(201, "POST "+path+"/retweets", "").at("user_id"), "bob")
	ada.want(204, "DELETE "+path, "")

	numbered, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": 42, "exp": noon.Unix() + 60}).SignedString([]byte(secret))
	c.bearing(numbered).want(200, "GET /v1/users/42/home", "")
	c.clock.Advance(2 * time.Hour)
	equal(t, "detail", bob.want(401, "GET /v1/trending", "").at("detail"), "the token has expired")
}

func TestAnOpenServerRefusesForeignHostsAndOrigins(t *testing.T) {
	t.Parallel()
	c := start(t, func(s *config.Settings) { s.CORSOrigins = []string{"https://app.example.com"} })
	const tweet = `{"user_id":"ada","text":"x"}`
	c.with("Host", "rebound.example.com").want(403, "POST /v1/tweets", tweet)
	c.with("Origin", "https://other.example.com").want(403, "POST /v1/tweets", tweet)
	c.with("Origin", "null").want(403, "POST /v1/tweets", tweet)
	c.with("Origin", "http://127.0.0.1:1").want(403, "POST /v1/tweets", tweet)
	equal(t, "tweets", c.with("Host", "localhost:1").want(200, "GET /v1/users/ada", "").at("tweets"), 0.0)
	c.with("Origin", c.server.URL).want(201, "POST /v1/tweets", tweet)
	c.with("Origin", "https://app.example.com").want(201, "POST /v1/tweets", tweet)
}

func TestCORS(t *testing.T) {
	t.Parallel()
	c := start(t, func(s *config.Settings) { locked(s); s.CORSOrigins = []string{"https://App.example.com/"} })
	app, other := c.with("Origin", "https://app.example.com"), c.with("Origin", "https://other.example.com")
	r := app.with("Access-Control-Request-Method", "POST").want(204, "OPTIONS /v1/tweets", "")
	equal(t, "Authorization is allowed", strings.Contains(r.header.Get("Access-Control-Allow-Headers"), "Authorization"), true)
	r = app.with("Access-Control-Request-Method", "PATCH").want(204, "OPTIONS /v1/users/ada", "")
	allowed := strings.Split(r.header.Get("Access-Control-Allow-Methods"), ", ")
	for route := range api.RouteTable() {
		equal(t, route+" is allowed", slices.Contains(allowed, strings.Fields(route)[0]), true)
	}
	r = app.bearing(c.token("ada")).want(200, "PATCH /v1/users/ada", `{"name":"Ada"}`)
	equal(t, "a PATCH's origin", r.header.Get("Access-Control-Allow-Origin"), "https://app.example.com")
	equal(t, "a refusal's origin", app.want(401, "GET /v1/trending", "").header.Get("Access-Control-Allow-Origin"), "https://app.example.com")
	other.with("Access-Control-Request-Method", "POST").want(403, "OPTIONS /v1/tweets", "")
	equal(t, "another origin", other.bearing(key).want(200, "GET /v1/trending", "").header.Get("Access-Control-Allow-Origin"), "")
}

type lockedBuffer struct {
	sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func TestLogsHoldRequestIDsAndNoSecrets(t *testing.T) {
	t.Parallel()
	var out lockedBuffer
	c := caller{t: t, clock: testserver.NewClock(noon)}
	logger := slog.New(slog.NewJSONHandler(&out, &slog.HandlerOptions{Level: slog.LevelDebug}))
	c.server = servertest.StartWith(t, locked, server.Options{Now: c.clock.Now, Logger: logger})
	token := c.token("ada")
	seen := slices.Concat(
		c.bearing(key).with("X-Request-Id", "trace-7").want(200, "GET /v1/trending", "").raw,
		c.bearing(key+"x").want(401, "GET /v1/trending", "").raw,
		c.want(401, "GET /v1/users/ada/home/stream?access_token="+key, "").raw,
		c.want(401, "GET /v1/users/ada/home?access_token="+token, "").raw,
		c.want(403, "GET /v1/users/bob/home/stream?access_token="+token, "").raw,
		c.want(404, "GET /v1/nowhere?access_token="+token, "").raw,
		c.bearing(key).want(200, "GET /metrics", "").raw,
	)
	if err := c.server.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	all := out.text.String() + string(seen)
	equal(t, "the request id is logged", strings.Contains(all, `"request_id":"trace-7"`), true)
	for _, hidden := range []string{key, secret, token} {
		equal(t, "a secret is shown", strings.Contains(all, hidden), false)
	}
}

package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/testserver"
)

// daily is slow enough that no allowance returns by Redis's own clock during a test.
func daily(n int) config.Rate { return config.Rate{Rate: n, Burst: n, Period: 24 * time.Hour} }

func TestInstancesShareAllowances(t *testing.T) {
	t.Parallel()
	redis, database := testserver.StartRedis(t), testserver.SQLiteURL(t)
	adjust := func(s *config.Settings) {
		locked(s)
		s.RedisURL, s.DatabaseURL, s.RedisPrefix = redis.URL()+"?read_timeout=1m", database, "mine"
		s.RateLimitRead, s.RateLimitWrite, s.RateLimitServer = daily(2), daily(1), daily(1)
	}
	one, two := start(t, adjust), start(t, adjust)
	ada := one.token("ada")
	equal(t, "remaining", one.bearing(ada).want(200, "GET /v1/users/ada", "").header.Get("RateLimit-Remaining"), "1")
	two.bearing(ada).want(200, "GET /v1/users/ada", "")
	refused := one.bearing(ada).want(429, "GET /v1/users/ada", "")
	equal(t, "policy", refused.header.Get("RateLimit-Policy"), `"read";q=2;w=86400`)
	equal(t, "RateLimit", refused.header.Get("RateLimit"), `"read";r=0;t=`+refused.header.Get("Retry-After"))

	one.bearing(ada).want(201, "POST /v1/tweets", `{"text":"writes count apart"}`)
	two.bearing(ada).want(429, "POST /v1/tweets", `{"text":"x"}`)
	two.bearing(one.token("bob")).want(200, "GET /v1/trending", "")
	one.bearing(key).want(200, "GET /v1/users/ada/home", "")
	two.bearing(key).want(429, "GET /v1/users/ada", "")
	two.bearing(oldKey).want(200, "GET /v1/users/ada", "")

	one.sync()
	for _, name := range redis.Client().Keys(t.Context(), "*").Val() {
		if !strings.HasPrefix(name, "mine:") {
			t.Errorf("the key %q lacks the prefix", name)
		}
	}
}

func TestALocalLimiterTakesOver(t *testing.T) {
	t.Parallel()
	redis := testserver.StartRedis(t)
	c := start(t, func(s *config.Settings) { locked(s); s.RedisURL, s.RateLimitRead = redis.URL(), daily(2) })
	redis.Kill()
	ada := c.bearing(c.token("ada"))
	ada.want(200, "GET /v1/users/ada/home", "")
	ada.want(200, "GET /v1/users/ada/home", "")
	equal(t, "Retry-After", ada.want(429, "GET /v1/users/ada/home", "").header.Get("Retry-After"), "43200")
	c.clock.Advance(13 * time.Hour)
	c.bearing(c.token("ada")).want(200, "GET /v1/users/ada/home", "")
	c.want(200, "GET /readyz", "")
}

func TestFailedSignInsAreLimitedByAddress(t *testing.T) {
	t.Parallel()
	for proxies, elsewhere := range map[string]int{"": 429, "127.0.0.0/8": 401} {
		c := start(t, func(s *config.Settings) {
			locked(s)
			s.RedisURL = testserver.StartRedis(t).URL() + "?read_timeout=1m"
			s.RateLimitSignin, s.TrustedProxies = daily(1), strings.Fields(proxies)
		}).with("X-Forwarded-For", "2001:db8::1")
		c.bearing("wrong").want(401, "GET /v1/trending", "")
		c.bearing("wrong").with("X-Forwarded-For", "2001:db8::2").want(429, "GET /v1/trending", "")
		c.bearing("wrong").with("X-Forwarded-For", "192.0.2.1").want(elsewhere, "GET /v1/trending", "")
		c.bearing(key).want(200, "GET /v1/trending", "")
	}
}

package api_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/exact"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/testserver"
)

func gzipped(text string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func TestEventsInEveryForm(t *testing.T) {
	t.Parallel()
	c := start(t, nil)
	const a, b = `{"item_id":"a","type":"Video","user_id":"u1"}`, `{"item_id":7,"type":"video","count":2,"timestamp":1773921570,"more":[1]}`
	c.want(202, "POST /v1/events", a)
	c.want(202, "POST /v1/events", "["+a+","+b+"]")
	c.with("Content-Encoding", "gzip").want(202, "POST /v1/events", gzipped(b+"\n"))
	keyed := c.with("Idempotency-Key", "batch-1")
	for range 2 {
		equal(t, "accepted", keyed.want(202, "POST /v1/events", gzipped(a+"\n"+b)).at("accepted"), 2.0)
	}
	keyed.want(409, "POST /v1/events", a)
	c.sync()

	queries := []string{"window=5m", "start=2026-03-19T11:00:00Z&end=1773921660000"}
	if exact.Available {
		queries = append(queries, "exact=true")
	}
	for _, query := range queries {
		top := c.want(200, "GET /v1/topk?category=video&"+query, "")
		equal(t, query, top.column("items", "key"), "7 a")
		equal(t, query, top.at("items", 0, "approx_count"), 6.0)
		equal(t, query, top.at("items", 1, "users"), 1.0)
		equal(t, query, top.at("exact"), true)
	}
	equal(t, "decay", c.want(200, "GET /v1/topk?category=video&by=decay", "").at("items", 0, "score"), 3.0)
	equal(t, "history", c.want(200, "GET /v1/history?category=video&item=7&window=2m", "").at("points", 0, "max_count"), 6.0)
	equal(t, "categories", strings.Contains(string(c.want(200, "GET /v1/categories", "").raw), `"video"`), true)
	c.clock.Advance(10 * time.Minute)
	c.sync()
	equal(t, "later", c.want(200, "GET /v1/topk?category=video&window=5m", "").column("items", "key"), "")
}

func TestBlocklistAndETag(t *testing.T) {
	t.Parallel()
	c := start(t, nil)
	c.tweet("ada", "#Spam #go")
	c.sync()
	first := c.want(200, "GET /v1/trending", "")
	equal(t, "Cache-Control", first.header.Get("Cache-Control"), "private, max-age=1")
	holder := c.with("If-None-Match", "W/"+first.header.Get("ETag"))
	holder.want(304, "GET /v1/trending", "")

	c.want(204, "PUT /v1/blocklist?item=%23SPAM", "")
	c.sync()
	equal(t, "trends", holder.want(200, "GET /v1/trending", "").column("trends", "hashtag"), "go")
	equal(t, "blocked", c.want(200, "GET /v1/blocklist?item=%23Spam", "").at("items", 0), "spam")
	equal(t, "not blocked", len(c.want(200, "GET /v1/blocklist?item=go", "").at("items").([]any)), 0)
	c.want(204, "DELETE /v1/blocklist?item=spam", "")
	c.sync()
	holder.want(304, "GET /v1/trending", "")
}

func TestOperationsRoutes(t *testing.T) {
	t.Parallel()
	redis := testserver.StartRedis(t)
	c := start(t, func(s *config.Settings) { s.RedisURL = redis.URL() })
	c.tweet("ada", "#go")
	metrics := string(c.want(200, "GET /metrics", "").raw)
	for _, line := range []string{
		`http_request_duration_seconds_count{method="POST",route="/v1/tweets",status="201"} 1`, "tweets_total 1", "events_total ",
		"fold_lag_seconds ", "fanout_lag_seconds ", "timeline_cache_hits_total ", "archive_lag_seconds ", "error_bound_width ",
	} {
		equal(t, line, strings.Contains(metrics, "\ntrendline_"+line), true)
	}
	equal(t, "tweets", c.want(200, "GET /v1/status", "").at("counters", "tweets"), 1.0)
	redis.Kill()
	equal(t, "Redis is up", c.want(200, "GET /v1/status", "").at("redis", "up"), false)

	worker := start(t, func(s *config.Settings) { s.Role, s.RedisURL = "worker", testserver.StartRedis(t).URL() })
	worker.want(200, "GET /readyz", "")
	worker.want(404, "GET /v1/trending", "")
}

func TestWithoutSQLAnInstanceLivesButIsNotReady(t *testing.T) {
	t.Parallel()
	postgres := testserver.StartPostgres(t, "fsync=off")
	c := start(t, func(s *config.Settings) { s.DatabaseURL = postgres.NewDatabase(t) })
	c.want(200, "GET /readyz", "")
	postgres.Kill()
	c.want(200, "GET /healthz", "")
	c.want(503, "GET /readyz", "")
	c.want(503, "POST /v1/events", `{"item_id":"a","type":"video"}`)
	refused := c.want(503, "POST /v1/tweets", `{"user_id":"ada","text":"x"}`)
	equal(t, "Retry-After", refused.header.Get("Retry-After"), "1")
	equal(t, "the address is shown", strings.Contains(string(refused.raw), postgres.Addr), false)
}

package api_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

const webhookSecret = "c2VjcmV0IG9mIGEgd2ViaG9vayBpbiBhIHRlc3Qh"

func refusingReceiver(t *testing.T) (url string) {
	receiver := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(receiver.Close)
	return receiver.URL
}

func TestWebhookSettings(t *testing.T) {
	t.Parallel()
	url := refusingReceiver(t)
	c := start(t, nil)
	equal(t, "no webhooks", c.want(200, "GET /v1/webhooks", "").column("webhooks", "name"), "")
	good := fmt.Sprintf(`"url": %q, "secret": "whsec_%s", "events": ["tweet.created"]`, url, webhookSecret)
	for change, cause := range map[string]string{
		`"url": null`:        "url: must be an http",
		`"url": "/relative"`: "url: must be an http",
		fmt.Sprintf(`"url": %q`, strings.Replace(url, "http", "ftp", 1)):     "url: must be an http",
		fmt.Sprintf(`"url": %q`, strings.Replace(url, "//", "//ada:pw@", 1)): "url: must hold no user",
		`"secret": null`:             "secret: must be whsec_",
		`"secret": "whsec_c2hvcnQ="`: "secret: must be whsec_",
		`"events": []`:               "events: must list",
		`"events": ["tweet"]`:        `events: "tweet" is not one of`,
		`"rising": {}`:               "rising: needs trend.rising",
		`"events": ["trend.rising"], "rising": {"window": "8d"}`:    "rising: window:",
		`"events": ["trend.rising"], "rising": {"category": "a b"}`: "rising: category:",
		`"events": ["trend.rising"], "rising": {"min_users": -1}`:   "rising: min_users:",
		`"events": ["trend.rising"], "rising": {"users": 1}`:        "rising: unknown field",
	} {
		if detail := c.want(422, "PUT /v1/webhooks/app", "{"+good+", "+change+"}").at("detail").(string); !strings.HasPrefix(detail, cause) {
			t.Errorf("%s: got %q, want %q", change, detail, cause)
		}
	}
	c.want(422, "PUT /v1/webhooks/a%20b", "{"+good+"}")
	c.want(404, "GET /v1/webhooks/app", "")
	c.want(404, "DELETE /v1/webhooks/app", "")

	equal(t, "rising", c.want(200, "PUT /v1/webhooks/app", "{"+good+"}").at("rising"), nil)
	c.want(200, "PUT /v1/webhooks/app", `{"events": ["trend.rising"], "paused": true}`)
	r := c.want(200, "GET /v1/webhooks/app", "")
	equal(t, "the settings", fmt.Sprintln(r.at("url"), r.at("events"), r.at("rising"), r.at("paused_by")),
		url+" [trend.rising] map[category:hashtag min_users:0 window:1h] request\n")

	for i := range 19 {
		c.want(200, fmt.Sprint("PUT /v1/webhooks/more-", i), "{"+good+"}")
	}
	c.want(422, "PUT /v1/webhooks/last", "{"+good+"}")
	c.want(204, "DELETE /v1/webhooks/app", "")
	c.want(200, "PUT /v1/webhooks/last", "{"+good+"}")
	equal(t, "the first", c.want(200, "GET /v1/webhooks", "").at("webhooks", 0, "name"), "last")
}

func TestAWebhookSecretIsNeverShown(t *testing.T) {
	t.Parallel()
	var out lockedBuffer
	url := refusingReceiver(t)
	c := caller{t: t, clock: testserver.NewClock(noon)}
	c.server = servertest.StartWith(t, nil, server.Options{Now: c.clock.Now, Logger: slog.New(slog.NewJSONHandler(&out, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	const body = `{"url": "%s/a-token", "secret": "whsec_%s", "events": ["tweet.created"]}`
	seen := slices.Concat(
		c.want(422, "PUT /v1/webhooks/app", fmt.Sprintf(body, url, webhookSecret+"!")).raw,
		c.want(200, "PUT /v1/webhooks/app", fmt.Sprintf(body, url, webhookSecret)).raw,
	)
	c.want(201, "POST /v1/tweets", `{"user_id": "ada", "text": "hello"}`)
	testserver.Eventually(t, func() error {
		if r := c.want(200, "GET /v1/webhooks/app", ""); r.at("last_error") != "status 404" {
			return fmt.Errorf("nothing has failed in %s", r.raw)
		}
		return nil
	})
	seen = slices.Concat(seen, c.want(200, "GET /v1/webhooks", "").raw, c.want(200, "GET /metrics", "").raw)
	testserver.Must(t, c.server.Close(t.Context()))
	logged := out.text.String()
	equal(t, "the failure is logged", strings.Contains(logged, `"webhook":"app"`), true)
	equal(t, "the URL is logged", strings.Contains(logged, "a-token"), false)
	equal(t, "the secret is shown", strings.Contains(logged+string(seen), webhookSecret), false)
}

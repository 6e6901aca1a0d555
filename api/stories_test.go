package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/testserver"
)

var quakeTexts = []string{
	"A strong earthquake in Lisbon just woke our street #quake",
	"Is everyone safe after the earthquake in Lisbon? #quake",
	"Shelves fell over, that was a real earthquake in Lisbon #quake",
	"Never felt an earthquake in Lisbon until tonight",
}

// quake has the users u0 to u3 report one event, and keeps their tweets as $t0 to $t3.
func quake(more string) (steps []step) {
	for i, text := range quakeTexts {
		steps = append(steps, step{fmt.Sprint("u", i), fmt.Sprint("POST /v1/tweets as $t", i), fmt.Sprintf(`{"text":%q%s}`, text, more), 201, nil})
	}
	return steps
}

func titles(list ...string) fields { return fields{"stories.#.title": jsonList(list)} }

func TestStoriesArePrivate(t *testing.T) {
	t.Parallel()
	const title = "earthquake in Lisbon"
	playOnEachStore(t, slices.Concat(quake(`,"visibility":"followers"`), []step{{"u0", "GET /v1/stories", "", 200, titles()}}, quake(""), []step{
		{"ada", "GET /v1/stories", "", 200, fields{"window": `"1h"`, "stories.#": "1", "stories.0.rank": "1", "stories.0.title": `"` + title + `"`,
			"stories.0.terms": `["earthquake in lisbon","#quake"]`, "stories.0.users": "4", "stories.0.tweets.#": "3", "stories.0.tweets.0.viewer.liked": "false"}},
		{"u0", "PUT /v1/users/u0/blocks/ada", "", 204, nil},
		{"ada", "PUT /v1/users/ada/blocks/u1", "", 204, nil},
		{"ada", "PUT /v1/users/ada/mutes/u2", "", 204, nil},
		{"ada", "GET /v1/stories", "", 200, fields{"stories.0.users": "4", "stories.0.tweets.#.id": `["$t3"]`}},
		{"key", "GET /v1/stories?viewer=ada", "", 200, fields{"stories.0.tweets.#.id": `["$t3"]`}},

		{"key", "PUT /v1/categories/hashtag", `{"public":false}`, 200, nil},
		{"ada", "GET /v1/stories", "", 200, fields{"stories.0.terms": `["earthquake in lisbon"]`}},
		{"key", "GET /v1/stories", "", 200, fields{"stories.0.terms": `["earthquake in lisbon","#quake"]`}},

		{"mod:mo", "PUT /v1/blocklist?category=tweet:phrase&item=In%20LISBON", "", 204, nil},
		{"mod:mo", "GET /v1/blocklist?category=tweet:phrase", "", 200, fields{"items": `["in lisbon"]`}},
		{"key", "GET /v1/stories", "", 200, titles()},
		{"mod:mo", "DELETE /v1/blocklist?category=tweet:phrase&item=in%20lisbon", "", 204, nil},
		{"mod:mo", "PUT /v1/blocklist?category=tweet:phrase&item=a%20strong%20earthquake%20in", "", 422, nil},

		{"u0", "PATCH /v1/users/u0", `{"protected":true}`, 200, nil},
		{"key", "GET /v1/stories", "", 200, fields{"stories.0.users": "3"}},
		{"u1", "DELETE /v1/tweets/$t1", "", 204, nil},
		{"key", "GET /v1/stories", "", 200, titles()},

		{"ada", "GET /v1/stories?limit=51", "", 422, nil},
		{"ada", "GET /v1/stories?window=8d", "", 422, nil},
	}))
}

func TestStoriesOfAScope(t *testing.T) {
	t.Parallel()
	playOnEachStore(t, slices.Concat([]step{
		{"ada", "GET /v1/stories?scope[country]=PT", "", 422, nil},
		{"key", "PUT /v1/categories/tweet:phrase", `{"scopes":[["country"]]}`, 200, fields{"public": "false"}},
	}, quake(`,"metadata":{"country":"PT"}`), []step{
		{"ada", "GET /v1/stories?scope[country]=PT", "", 200, fields{"scope.country": `"PT"`, "stories.#.title": `["earthquake in Lisbon"]`}},
		{"ada", "GET /v1/stories?scope[country]=DE", "", 200, titles()},
		{"u0", "PATCH /v1/tweets/$t0", `{"metadata":{"country":"DE"}}`, 200, nil},
		{"ada", "GET /v1/stories?scope[country]=PT", "", 200, fields{"stories.0.users": "3", `stories.0.tweets.#(id=="$t0")`: ""}},
	}))
}

func TestImportedTweetsReachStoriesByThemselves(t *testing.T) {
	t.Parallel()
	c := start(t, nil)
	var rows strings.Builder
	for i, text := range quakeTexts {
		fmt.Fprintf(&rows, `{"user_id":"u%d","text":%q,"created_at":%q}`+"\n", i, text, noon.Add(-20*time.Minute).Format(time.RFC3339))
	}
	c.want(200, "POST /v1/import/tweets", rows.String())
	testserver.Eventually(t, func() error {
		if r := c.want(200, "GET /v1/stories", ""); len(r.at("stories").([]any)) != 1 {
			return fmt.Errorf("got %s", r.raw)
		}
		return nil
	})
}

func TestPhrasesCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	c := start(t, func(s *config.Settings) { s.Phrases = "off" })
	c.want(201, "POST /v1/tweets", `{"user_id":"ada","text":"read example.com/a"}`)
	c.sync()
	equal(t, "phrases", c.want(200, "GET /v1/topk?category=tweet:phrase", "").column("items", "key"), "")
	equal(t, "links", c.want(200, "GET /v1/topk?category=tweet:link", "").column("items", "key"), "https://example.com/a")
	equal(t, "detail", c.want(404, "GET /v1/stories", "").at("detail"), "there are no stories, because TRENDLINE_PHRASES is off")
}

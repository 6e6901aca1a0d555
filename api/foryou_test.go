package api_test

import (
	"testing"

	"github.com/trendline/trendline/internal/platform/config"
)

func TestForYouAndSuggestions(t *testing.T) {
	t.Parallel()
	playOnEachStore(t, []step{
		{"ada", "GET /v1/users/ada/for-you", "", 200, fields{"tweets": "[]", "next_cursor": "null"}},
		{"ada", "GET /v1/users/ada/suggestions", "", 200, fields{"users": "[]"}},
		{"ada", "PUT /v1/users/ada/following/bob", "", 204, nil},
		{"bob", "POST /v1/tweets", `{"text":"near"}`, 201, nil},
		{"cy", "POST /v1/tweets", `{"text":"far"}`, 201, nil},
		{"ada", "GET /v1/users/ada/for-you?limit=1 as $more", "", 200, fields{"tweets.#.text": `["near"]`, "tweets.0.reason": `"following"`, "tweets.0.viewer.liked": "false"}},
		{"key", "GET /v1/users/ada/for-you?cursor=$more", "", 200, fields{"tweets.#.text": `["far"]`, "tweets.0.reason": `"popular"`, "next_cursor": "null"}},
		{"ada", "GET /v1/users/ada/suggestions?limit=5", "", 200, fields{"users": `[{"id":"cy","reason":"popular"}]`}},
		{"ada", "GET /v1/users/ada/home", "", 200, fields{"tweets.0.reason": ""}},
		{"ada", "GET /v1/users/ada/home?cursor=$more", "", 422, nil},
		{"bob", "GET /v1/users/bob/for-you?cursor=$more", "", 422, nil},
		{"ada", "GET /v1/users/ada/for-you?cursor=nonsense", "", 422, nil},
		{"ada", "GET /v1/users/ada/suggestions?limit=0", "", 422, nil},
	})
}

func TestForYouWeightsAreSettings(t *testing.T) {
	t.Parallel()
	c := start(t, func(s *config.Settings) { s.ForYouPopular = 0 })
	c.want(201, "POST /v1/tweets", `{"user_id":"cy","text":"#far"}`)
	c.want(201, "POST /v1/tweets", `{"user_id":"bob","text":"near"}`)
	c.want(204, "PUT /v1/users/ada/following/bob", "")
	equal(t, "tweets", len(c.want(200, "GET /v1/users/ada/for-you", "").at("tweets").([]any)), 1)
	c.want(204, "PUT /v1/users/ada/tags/far", "")
	equal(t, "tweets with a hashtag", len(c.want(200, "GET /v1/users/ada/for-you", "").at("tweets").([]any)), 2)
}

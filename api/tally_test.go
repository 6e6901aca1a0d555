package api_test

import "testing"

// listed is the wish for a list with these keys and counts.
func listed(keys, counts string) fields {
	return fields{"items.#.key": keys, "items.#.approx_count": counts}
}

func TestLinksAndPhrasesFollowTheirTweets(t *testing.T) {
	t.Parallel()
	const links, phrases = "GET /v1/topk?category=tweet:link", "GET /v1/topk?category=tweet:phrase"
	playOnEachStore(t, []step{
		{"ada", "POST /v1/tweets as $a", `{"text":"Big news, big news https://Example.com/a?utm_source=x example.com/a"}`, 201, nil},
		{"bob", "POST /v1/tweets as $b", `{"text":"news https://example.com/a#top"}`, 201, nil},
		{"cy", "POST /v1/tweets/$a/retweets", `{}`, 201, nil},
		{"cy", "POST /v1/tweets", `{"text":"secret example.com/secret","visibility":"followers"}`, 201, nil},
		{"cy", links, "", 200, fields{"items.#.key": `["https://example.com/a"]`, "items.0.approx_count": "2", "items.0.users": "2"}},
		{"key", phrases, "", 200, listed(`["news","big","big news"]`, "[2,1,1]")},
		{"cy", "GET /v1/history?category=tweet:link&item=EXAMPLE.com/a%3Ffbclid=1", "", 200, fields{"points.#(approx_count>0)#.approx_count": "[2]"}},

		{"ada", "PATCH /v1/tweets/$a", `{"text":"small example.com/b"}`, 200, nil},
		{"cy", links, "", 200, listed(`["https://example.com/a","https://example.com/b"]`, "[1,1]")},
		{"key", phrases, "", 200, listed(`["news","small"]`, "[1,1]")},
		{"bob", "PATCH /v1/users/bob", `{"protected":true}`, 200, nil},
		{"ada", "DELETE /v1/tweets/$a", "", 204, nil},
		{"cy", links, "", 200, listed("[]", "[]")},
		{"key", phrases, "", 200, listed("[]", "[]")},
		{"bob", "PATCH /v1/users/bob", `{"protected":false}`, 200, nil},
		{"key", phrases, "", 200, listed(`["news"]`, "[1]")},
		{"key", "PUT /v1/blocklist?category=tweet:link&item=https://example.com/a%3Futm_term=z", "", 204, nil},
		{"cy", links, "", 200, listed("[]", "[]")},
		{"key", "POST /v1/users/bob/erasure", "", 204, nil},
		{"key", phrases, "", 200, listed("[]", "[]")},
	})
}

func TestLikesAreACategory(t *testing.T) {
	t.Parallel()
	const likes = "GET /v1/topk?category=tweet:like&window=1d"
	playOnEachStore(t, []step{
		{"key", "PUT /v1/categories/tweet:like", `{"scopes":[["country"]]}`, 200, nil},
		{"ada", "POST /v1/tweets as $a", `{"text":"one","metadata":{"country":"DE"}}`, 201, nil},
		{"ada", "PUT /v1/users/ada/likes/$a", "", 204, nil},
		{"bob", "PUT /v1/users/bob/likes/$a", "", 204, nil},
		{"bob", "PUT /v1/users/bob/likes/$a", `{"emoji":"🔥"}`, 204, nil},
		{"bob", "PUT /v1/users/bob/bookmarks/$a", "", 204, nil},
		{"key", "POST /v1/import/likes", `{"user_id":"cy","tweet":"$a","created_at":"2026-03-19T07:00:00Z"}`, 200, nil},
		{"bob", likes, "", 200, fields{"items.#.key": `["$a"]`, "items.0.approx_count": "3", "items.0.users": "3"}},
		{"bob", "GET /v1/topk?category=tweet:like", "", 200, listed(`["$a"]`, "[2]")},
		{"ada", "GET /v1/users/ada/notifications", "", 200, fields{"notifications.#.actors": `[["bob"]]`}},
		{"cy", "DELETE /v1/users/cy/likes/$a", "", 204, nil},
		{"bob", likes + "&scope[country]=DE", "", 200, listed(`["$a"]`, "[2]")},
		{"bob", "GET /v1/topk?category=tweet:like", "", 200, listed(`["$a"]`, "[2]")},

		{"ada", "PATCH /v1/tweets/$a", `{"metadata":{"country":"FR"}}`, 200, nil},
		{"bob", likes + "&scope[country]=DE", "", 200, listed("[]", "[]")},
		{"bob", likes + "&scope[country]=FR", "", 200, listed(`["$a"]`, "[2]")},
		{"ada", "PATCH /v1/users/ada", `{"protected":true}`, 200, nil},
		{"bob", likes, "", 200, listed("[]", "[]")},
		{"ada", "DELETE /v1/users/ada/likes/$a", "", 204, nil},
		{"ada", "PATCH /v1/users/ada", `{"protected":false}`, 200, nil},
		{"bob", likes, "", 200, listed(`["$a"]`, "[1]")},
		{"ada", "DELETE /v1/tweets/$a", "", 204, nil},
		{"bob", likes, "", 200, listed("[]", "[]")},
	})
}

func TestOnlyTweetsCountIntoTheirCategories(t *testing.T) {
	t.Parallel()
	newScene(t, "").play([]step{
		{"ada", "POST /v1/tweets", `{"text":"hello example.com"}`, 201, nil},
		{"key", "POST /v1/events", `{"type":"tweet:link","item_id":"https://example.com/"}`, 422, nil},
		{"key", "POST /v1/events/retractions", `{"type":"Tweet:Like","item_id":"1"}`, 422, nil},
		{"key", "PUT /v1/categories/tweet:other", `{}`, 422, nil},
		{"key", "DELETE /v1/categories/tweet:link", "", 422, nil},
		{"key", "PUT /v1/categories/tweet:phrase", `{"public":true}`, 422, nil},
		{"key", "GET /v1/topk?category=tweet:phrase&exact=true", "", 422, nil},
		{"key", "GET /v1/topk?category=tweet:phrase&start=2026-03-11T20:00:00Z", "", 422, nil},
		{"key", "GET /v1/topk?category=tweet:link&start=2026-03-11T20:00:00Z", "", 200, nil},
		{"ada", "GET /v1/topk?category=tweet:phrase", "", 403, nil},
		{"mod:mo", "GET /v1/history?category=TWEET:PHRASE&item=hello", "", 403, nil},
		{"ada", "GET /v1/categories", "", 200, fields{"categories": `["tweet:link"]`}},
		{"key", "GET /v1/categories", "", 200, fields{"categories": `["tweet:link","tweet:phrase"]`, "room": "64"}},
	})
}

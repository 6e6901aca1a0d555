package api_test

import (
	"strings"
	"testing"
)

func TestListsAndFollowedTags(t *testing.T) {
	t.Parallel()
	const lists, list, tags = "/v1/users/ada/lists", "/v1/users/ada/lists/road%2Ftrail", "/v1/users/ada/tags"
	playOnEachStore(t, []step{
		{"bob", "POST /v1/tweets as $first", `{"text":"first"}`, 201, nil},
		{"bob", "POST /v1/tweets", `{"text":"second #Run"}`, 201, nil},
		{"bob", "POST /v1/tweets", `{"text":"friends #run","visibility":"followers"}`, 201, nil},
		{"ada", "GET " + lists, "", 200, fields{"[lists,next_cursor]": "[[],null]"}},
		{"ada", "GET " + list + "/tweets", "", 404, nil},
		{"ada", "PUT " + list + "/members/bob", "", 204, nil},
		{"ada", "PUT " + lists + "/empty", "", 204, nil},
		{"ada", "GET " + lists + "?limit=1 as $more", "", 200, fields{"lists": `["empty"]`}},
		{"ada", "GET " + lists + "?cursor=$more", "", 200, fields{"lists": `["road/trail"]`}},
		{"ada", "GET " + list + "/members", "", 200, people("bob")},
		{"key", "GET " + list + "/tweets", "", 200, texts("second #Run", "first")},
		{"ada", "GET " + list + "/tweets?since_id=$first", "", 200, texts("second #Run")},
		{"bob", "GET " + list + "/tweets", "", 403, nil},
		{"bob", "GET /v1/users/bob/notifications", "", 200, fields{"notifications": "[]"}},
		{"ada", "GET /v1/users/ada/home", "", 200, texts()},
		{"ada", "DELETE " + list + "/members/bob", "", 204, nil},
		{"ada", "GET " + list + "/tweets", "", 200, texts()},
		{"ada", "DELETE " + list, "", 204, nil},
		{"ada", "GET " + list + "/members", "", 404, nil},

		{"ada", "PUT " + tags + "/%23RUN", "", 204, nil},
		{"ada", "GET " + tags, "", 200, fields{"[tags,next_cursor]": `[["run"],null]`}},
		{"ada", "GET /v1/users/ada/home", "", 200, texts("second #Run")},
		{"ada", "DELETE " + tags + "/Run", "", 204, nil},
		{"ada", "GET /v1/users/ada/home", "", 200, texts()},
	})
}

func TestBadInputToListsAndTagsNamesItsField(t *testing.T) {
	t.Parallel()
	c, long := start(t, nil), strings.Repeat("a", 129)
	for path, names := range map[string]string{
		"lists/" + long: "list", "lists/a%0Ab/members/bob": "list", "lists/..": "list", "lists/%FF": "list",
		"lists/a/members/b%0Ac": "member", "lists/a/members/..": "member",
		"tags/two%20words": "tag", "tags/2026": "tag", "tags/%23": "tag", "tags/a-b": "tag", "tags/a%00": "tag", "tags/%FF": "tag", "tags/" + long: "tag",
	} {
		if detail := c.want(422, "PUT /v1/users/ada/"+path, "").at("detail").(string); !strings.HasPrefix(detail, names) {
			t.Errorf("%s: got %q, want it to name %s", path, detail, names)
		}
	}
	for _, kind := range []string{"lists", "tags"} {
		equal(t, kind, string(c.want(200, "GET /v1/export/"+kind, "").raw), "")
	}
}

package api_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/trendline/trendline/api"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/testserver"
)

func TestBadInputNamesItsCauseAndChangesNothing(t *testing.T) {
	t.Parallel()
	c := start(t, nil)
	const tweets, events, event = "POST /v1/tweets", "POST /v1/events", `{"item_id":"a","type":"hashtag"}` + "\n"
	with := func(fields string) string { return `{"user_id":"ada","text":"#a",` + fields + `}` }
	for _, row := range []struct {
		line, body string
		status     int
		names      string
	}{
		{tweets, ``, 422, "user_id"},
		{tweets, `[]`, 422, "object"},
		{tweets, "{\n\"text\": }", 422, "line 2"},
		{tweets, with(`"metadata":{}`) + "{}", 422, "line 1"},
		{tweets, `{"user_id":"ada","text":" "}`, 422, "text"},
		{tweets, `{"user_id":"ada","text":"a\u0000"}`, 422, "text"},
		{tweets, `{"user_id":"ada","text":"a\ud800"}`, 422, "text"},
		{tweets, "{\"user_id\":\"ada\",\"text\":\"a\xff\"}", 422, "text"},
		{tweets, `{"user_id":"ada","text":5}`, 422, "text"},
		{tweets, `{"user_id":"ada","text":"` + strings.Repeat("a", 281) + `"}`, 422, "text"},
		{tweets, `{"user_id":1.5,"text":"a"}`, 422, "user_id"},
		{tweets, `{"user_id":"a\nb","text":"a"}`, 422, "user_id"},
		{tweets, with(`"Text":"b"`), 422, `"Text"`},
		{tweets, with(`"media":[{"url":"javascript:alert(1)"}]`), 422, "media"},
		{tweets, with(`"media":[{"href":"x"}]`), 422, "href"},
		{tweets, with(`"media":[{"url":1}]`), 422, "url"},
		{tweets, with(`"metadata":[1]`), 422, "metadata"},
		{tweets, with(`"metadata":` + strings.Repeat("[", 20_000)), 422, "depth"},
		{tweets, with(`"created_at":"yesterday"`), 422, "created_at"},
		{tweets, with(`"created_at":"2030-01-01T00:00:00Z"`), 422, "created_at"},
		{tweets, with(`"created_at":"0001-01-01T00:00:00Z"`), 422, "created_at"},
		{tweets, with(`"metadata":"` + strings.Repeat("a", 300_000) + `"`), 413, "body"},
		{events, event + `{"item_id":"b"}`, 422, "line 2"},
		{events, event + `{"item_id":"b","type":"hashtag","count":0}`, 422, "count"},
		{events, event + `{"item_id":"b","type":"hashtag","timestamp":"2027-03-19T12:00:00Z"}`, 422, "timestamp"},
		{events, gzipped(event)[:20], 422, "cut short"},
		{events, gzipped(event + strings.Repeat(" ", 32<<20)), 413, "unpacked"},
		{"GET /v1/topk?windw=1h", "", 422, "windw"},
		{"GET /v1/topk?k=1&k=2", "", 422, "k:"},
		{"GET /v1/topk?k=2001", "", 422, "k:"},
		{"GET /v1/topk?window=8d", "", 422, "window"},
		{"GET /v1/topk?by=magic", "", 422, "by:"},
		{"GET /v1/topk?exact=maybe", "", 422, "exact"},
		{"GET /v1/topk?category=a%7Db", "", 422, "category"},
		{"GET /v1/topk?start=2020-01-01T00:00:00Z&end=2020-01-02T00:00:00Z", "", 422, "exact=true"},
		{"GET /v1/topk?k=%zz", "", 422, "query"},
		{"GET /v1/history", "", 422, "item"},
		{"PUT /v1/blocklist", "", 422, "item"},
		{"GET /v1/users/ada/home?limit=0", "", 422, "limit"},
		{"GET /v1/users/ada/home?cursor=%00", "", 422, "cursor"},
		{"GET /v1/users/ada/home?since_id=x", "", 422, "since_id"},
		{"GET /v1/users/a%00b/home", "", 422, "user"},
		{"GET /v1/search", "", 422, "q:"},
		{"GET /v1/search?q=cats+since:yesterday", "", 422, "q: since: takes a date"},
		{"GET /v1/search?q=cats+OR+OR+dogs", "", 422, "q: OR needs a term on each side"},
		{"GET /v1/tweets", "", 422, "ids"},
		{"GET /v1/nowhere", "", 404, "/openapi.json"},
		{"PATCH /v1/tweets", "", 405, "POST"},
	} {
		r := c.do(row.line, row.body)
		if detail, _ := r.at("detail").(string); r.status != row.status || !strings.Contains(detail, row.names) {
			t.Errorf("%s %.80q: got %d %q, want %d naming %s", row.line, row.body, r.status, detail, row.status, row.names)
		}
	}
	c.with("Content-Encoding", "br").want(422, events, event)
	c.with("Idempotency-Key", strings.Repeat("k", 256)).want(422, events, event)
	c.sync()
	equal(t, "tweets", c.want(200, "GET /v1/users/ada", "").at("tweets"), 0.0)
	equal(t, "trends", c.want(200, "GET /v1/trending", "").column("trends", "hashtag"), "")
}

func TestBadInputToTheCommunityRoutesNamesItsField(t *testing.T) {
	t.Parallel()
	s := newScene(t, "")
	s.play([]step{{"ada", "POST /v1/tweets as $id", `{"text":"hello"}`, 201, nil}, {"ada", "PUT /v1/groups/club", "", 201, nil}})
	const post, edit, profile, group, like = "POST /v1/tweets", "PATCH /v1/tweets/$id", "PATCH /v1/users/ada", "PUT /v1/groups/club", "PUT /v1/users/ada/likes/$id"
	long, crowd := strings.Repeat("a", 5000), `["a"`+strings.Repeat(`,"a"`, 50)+`]`
	state := func() string {
		return s.as("ada").outcome("GET /v1/users/ada/home") + s.as("ada").outcome("GET /v1/groups/club")
	}
	before := state()
	for _, row := range []struct{ line, body, names string }{
		{post, `{"text":"a","reply_to":"x"}`, "reply_to"},
		{post, `{"text":"a","quote_of":true}`, "quote_of"},
		{post, `{"text":"a","visibility":"private"}`, "visibility"},
		{post, `{"text":"a","group":"a\nb"}`, "group"},
		{post, `{"text":"a","reply_to":"$id","group":"club"}`, "group"},
		{post, `{"text":"a","mentions":"bob"}`, "mentions"},
		{post, `{"text":"a","mentions":["bob",""]}`, "mentions[1]"},
		{post, `{"text":"a","mentions":` + crowd + `}`, "mentions has 51"},
		{post, `{"media":[{"url":"https://example.com","width":-1}]}`, "media[0].width"},
		{post, `{"media":[{"url":"https://example.com","height":1.5}]}`, "height"},
		{edit, `{"text":" "}`, "text"},
		{edit, `{"text":"` + long + `"}`, "text"},
		{edit, `{"visibility":"followers"}`, "visibility"},
		{edit, `{"media":[{"url":"a.png"}]}`, "media[0].url"},
		{edit, `{"metadata":[]}`, "metadata"},
		{edit, `{"mentions":` + crowd + `}`, "mentions"},
		{"PATCH /v1/tweets/x", `{"text":"a"}`, "id:"},
		{profile, `{"name":"` + long[:257] + `"}`, "name"},
		{profile, `{"name":"a\nb"}`, "name"},
		{profile, `{"avatar_url":"javascript:alert(1)"}`, "avatar_url"},
		{profile, `{"avatar_url":5}`, "avatar_url"},
		{profile, `{"metadata":{"a":"` + long + `"}}`, "metadata"},
		{profile, `{"protected":"yes"}`, "protected"},
		{profile, `{"suspended":false}`, "suspended"},
		{group, `{"name":5}`, "name"},
		{group, `{"owner":""}`, "owner"},
		{group, `{"private":1}`, "private"},
		{group, `{"metadata":"a"}`, "metadata"},
		{"PUT /v1/groups/" + long[:129], "", "id"},
		{"GET /v1/groups/a%00b/tweets", "", "id"},
		{"PUT /v1/groups/club/members/a%00b", "", "user"},
		{like, `{"emoji":"a"}`, "emoji"},
		{like, `{"emoji":"🔥🔥"}`, "emoji"},
		{like, `{"reaction":"🔥"}`, "reaction"},
		{"PUT /v1/users/ada/likes/x", "", "tweet:"},
		{"DELETE /v1/users/ada/bookmarks/x", "", "tweet:"},
		{"PUT /v1/users/ada/followers/a%00b", "", "follower"},
		{"PUT /v1/users/ada/followers/ada", "", "follower"},
		{"POST /v1/users/ada/notifications/read", `{"up_to":"x"}`, "up_to"},
		{"GET /v1/users", "", "ids"},
		{"GET /v1/users?ids=a%00b", "", "ids"},
		{"GET /v1/users?ids=" + strings.Repeat("a,", 201), "", "ids has 201"},
		{"GET /v1/users/ada/home?collapse=maybe", "", "collapse"},
		{"GET /v1/users/ada/home/stream?events=tweet,like", "", "events"},
		{"GET /v1/users/ada/notifications?cursor=x", "", "cursor"},
		{"GET /v1/users/ada/bookmarks?cursor=x", "", "cursor"},
		{"GET /v1/tweets/$id/likes?cursor=x", "", "cursor"},
		{"GET /v1/tweets/$id/replies?limit=201", "", "limit"},
		{"GET /v1/tweets/$id/replies?since_id=1", "", "since_id"},
	} {
		r := s.as("ada").do(s.fill(row.line), s.fill(row.body))
		if r.status != 422 || !strings.Contains(r.at("detail").(string), row.names) {
			t.Errorf("%.80s %.80q: got %d %.200s, want 422 naming %s", row.line, row.body, r.status, r.raw, row.names)
		}
	}
	equal(t, "the state", state(), before)
}

// FuzzNoInputFailsTheServer puts one text in every place that takes one. It
// uses PostgreSQL, which is the stricter about text.
func FuzzNoInputFailsTheServer(f *testing.F) {
	testserver.Long(f)
	for _, seed := range []string{
		"\x00", "\xff", "ext:\xff", "ext:\x00", "-1", "0", "9223372036854775807", "99999999999999999999d", "9999-12-31T23:59:59Z",
		"1e400", "'", `"`, "}{", "../..", "%", "#", "from:\xff", "1ms", strings.Repeat("é", 3000),
	} {
		f.Add(seed)
	}
	base := start(f, func(s *config.Settings) { s.DatabaseURL = testserver.PostgresURL(f) })
	f.Fuzz(func(t *testing.T, text string) {
		c := base
		c.t = t
		try := func(c caller, line, body string) {
			if r := c.do(line, body); r.status >= 500 {
				t.Errorf("%.200s %.200q: %d %s", line, body, r.status, r.raw)
			}
		}
		inPath := url.PathEscape(text)
		for route, params := range api.RouteTable() {
			try(c, strings.NewReplacer(":id", inPath, ":target", "b", ":tweet", "1", ":kind", "tweets", "*file", inPath).Replace(route), text)
			plain := strings.NewReplacer(":id", "1", ":target", inPath, ":tweet", inPath, ":follower", inPath, ":user", inPath, "lists/:name", "lists/"+inPath, ":tag", inPath, ":kind", "events").Replace(route)
			try(c, plain, `{"user_id":"`+text+`","text":"`+text+`","item_id":"`+text+`","type":"a"}`)
			for _, name := range params {
				try(c, plain+"?"+name+"="+url.QueryEscape(text), "")
				if name != "exact" && slices.Contains(params, "exact") {
					try(c, plain+"?exact=true&"+name+"="+url.QueryEscape(text), "")
				}
			}
		}
		tweet := c.tweet("a", "b")
		for line, names := range map[string][]string{
			"POST /v1/tweets": {"reply_to", "quote_of", "visibility", "group"}, "PATCH /v1/tweets/" + tweet: {"text"},
			"PATCH /v1/users/a": {"name", "avatar_url"}, "PUT /v1/groups/a": {"name", "owner"},
			"PUT /v1/users/a/likes/" + tweet: {"emoji"}, "POST /v1/users/a/notifications/read": {"up_to"},
		} {
			rest := ""
			if line == "POST /v1/tweets" {
				rest = `,"user_id":"a","text":"@` + text + `"`
			}
			for _, name := range names {
				try(c, line, `{"`+name+`":"`+text+`"`+rest+`}`)
			}
		}
		if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == 0x7f }) {
			try(c.with("Idempotency-Key", text), "POST /v1/tweets", `{"user_id":"a","text":"b"}`)
			try(c.with("Idempotency-Key", text), "POST /v1/events", `{"item_id":"a","type":"b"}`)
		}
	})
}

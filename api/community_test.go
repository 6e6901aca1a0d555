package api_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trendline/trendline/api"
)

var communityUsers = []string{"ada", "bob", "cy", "dee", "eve", "sam"}

// community makes some of every kind of data, with every reason to hide a tweet.
var community = []step{
	{"ada", "PATCH /v1/users/ada", `{"name":"Ada <&>","avatar_url":"https://example.com/a.png","metadata":{"pace":5}}`, 200, nil},
	{"bob", "PUT /v1/users/bob/following/ada", "", 204, nil},
	{"bob", "PUT /v1/users/bob/following/cy", "", 204, nil},
	{"eve", "PUT /v1/users/eve/following/bob", "", 204, nil},
	{"cy", "POST /v1/tweets as $guarded", `{"text":"run guarded"}`, 201, nil},
	{"ada", "POST /v1/tweets/$guarded/retweets", "", 201, nil},
	{"cy", "PATCH /v1/users/cy", `{"protected":true}`, 200, nil},
	{"dee", "PUT /v1/users/dee/following/cy", "", 202, nil},
	{"ada", "PUT /v1/groups/open", `{"name":"Open","metadata":{"a":1}}`, 201, nil},
	{"bob", "PUT /v1/groups/shut", `{"private":true}`, 201, nil},
	{"key", "PUT /v1/groups/bare", "", 201, nil},
	{"dee", "PUT /v1/groups/open/members/dee", "", 204, nil},
	{"bob", "PUT /v1/groups/shut/members/dee", "", 204, nil},
	{"bob", "PUT /v1/groups/shut/members/eve", "", 204, nil},
	{"key", "POST /v1/tweets as $public", `{"user_id":"ada","text":"run @bob","external_id":"p1","media":[{"url":"https://example.com/a.png","width":4,"height":3}]}`, 201, nil},
	{"ada", "PATCH /v1/tweets/$public", `{"text":"run far @bob @cy","metadata":{"km":12}}`, 200, nil},
	{"ada", "POST /v1/tweets as $friends", `{"text":"run friends @bob","visibility":"followers","mentions":[]}`, 201, nil},
	{"ada", "POST /v1/tweets as $gone", `{"text":"run gone","visibility":"followers"}`, 201, nil},
	{"bob", "POST /v1/tweets as $orphan", `{"text":"run orphan","reply_to":"$gone"}`, 201, nil},
	{"dee", "POST /v1/tweets as $reply", `{"text":"run reply","reply_to":"$public"}`, 201, nil},
	{"bob", "POST /v1/tweets as $deep", `{"text":"run deep","reply_to":"$reply"}`, 201, nil},
	{"eve", "POST /v1/tweets as $quote", `{"text":"run quote","quote_of":"$public"}`, 201, nil},
	{"eve", "POST /v1/tweets as $brief", `{"text":"run brief"}`, 201, nil},
	{"bob", "POST /v1/tweets as $dangling", `{"text":"run dangling","quote_of":"$brief"}`, 201, nil},
	{"bob", "POST /v1/tweets/$public/retweets as $retweet", "", 201, nil},
	{"dee", "POST /v1/tweets as $club", `{"text":"run club","group":"open"}`, 201, nil},
	{"eve", "POST /v1/tweets as $left", `{"text":"run left","group":"shut"}`, 201, nil},
	{"dee", "POST /v1/tweets as $inner", `{"text":"run inner","reply_to":"$left"}`, 201, nil},
	{"sam", "POST /v1/tweets as $spam", `{"text":"run spam"}`, 201, nil},
	{"bob", "PUT /v1/users/bob/likes/$public", `{"emoji":"🔥"}`, 204, nil},
	{"bob", "PUT /v1/users/bob/likes/$friends", "", 204, nil},
	{"bob", "PUT /v1/users/bob/likes/$gone", "", 204, nil},
	{"eve", "PUT /v1/users/eve/likes/$public", "", 204, nil},
	{"sam", "PUT /v1/users/sam/likes/$public", "", 204, nil},
	{"dee", "PUT /v1/users/dee/bookmarks/$left", "", 204, nil},
	{"dee", "PUT /v1/users/dee/bookmarks/$public", "", 204, nil},
	{"ada", "PUT /v1/users/ada/lists/mates/members/bob", "", 204, nil},
	{"bob", "PUT /v1/users/bob/lists/mates/members/ada", "", 204, nil},
	{"bob", "PUT /v1/users/bob/lists/mates/members/cy", "", 204, nil},
	{"cy", "PUT /v1/users/cy/lists/mates", "", 204, nil},
	{"sam", "POST /v1/tweets", `{"text":"#hills"}`, 201, nil},
	{"bob", "POST /v1/tweets", `{"text":"#Hills"}`, 201, nil},
	{"dee", "PUT /v1/users/dee/tags/hills", "", 204, nil},
	{"ada", "DELETE /v1/tweets/$gone", "", 204, nil},
	{"eve", "DELETE /v1/tweets/$brief", "", 204, nil},
	{"eve", "DELETE /v1/groups/shut/members/eve", "", 204, nil},
	{"bob", "PUT /v1/users/bob/mutes/dee", "", 204, nil},
	{"ada", "PUT /v1/users/ada/blocks/eve", "", 204, nil},
	{"mod:mia", "PUT /v1/users/sam/suspension", "", 204, nil},
}

// readLine is a request, with the route that it is for.
type readLine struct{ route, text string }

func (l readLine) with(param string) string {
	if strings.Contains(l.text, "?") {
		return l.text + "&" + param
	}
	return l.text + "?" + param
}

// everyRead fills each GET route of the timelines, but for the stream, with each of the community's ids.
func (s scene) everyRead() (lines []readLine) {
	tweets := slices.Sorted(maps.Values(s.ids))
	subjects := map[string][]string{"users": communityUsers, "tweets": tweets, "groups": {"open", "shut", "bare"}}
	for _, route := range slices.Sorted(maps.Keys(api.RouteTable())) {
		kind, rest, _ := strings.Cut(strings.TrimPrefix(route, "GET /v1/"), "/")
		switch {
		case kind == "search":
			lines = append(lines, readLine{route, route + "?q=run"})
		case subjects[kind] == nil || strings.HasSuffix(rest, "/stream"):
		case rest == "":
			lines = append(lines, readLine{route, route + "?ids=" + strings.Join(subjects[kind], ",")})
		default:
			for _, id := range subjects[kind] {
				lines = append(lines, readLine{route, strings.NewReplacer(":id", id, ":name", "mates").Replace(route)})
			}
		}
	}
	return lines
}

// outcome is a read's status and body, without what differs between two requests for the same thing.
func (c caller) outcome(line string) string {
	c.t.Helper()
	r := c.do(line, "")
	if r.status != 200 {
		return fmt.Sprint(r.status)
	}
	delete(r.json.(map[string]any), "poll_id")
	body, _ := json.Marshal(r.json)
	return string(body)
}

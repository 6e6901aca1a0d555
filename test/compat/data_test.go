package compat

import (
	"fmt"
	"strings"
	"time"
)

// This file has the writes from which the next fixture is made. The people, texts and secrets are made up.

var fixtureTime = time.Date(2026, 3, 19, 18, 30, 0, 0, time.UTC)

// call returns the request for a method and a path, as in "PUT /v1/groups/garden". Its body has a line for each argument.
func call(route string, lines ...string) exchange {
	method, path, _ := strings.Cut(route, " ")
	return exchange{Method: method, Path: path, Body: strings.Join(lines, "\n")}
}

// tweet publishes a tweet with an external id. More fields are given as JSON members.
func tweet(name, user, text string, more ...string) exchange {
	fields := append([]string{fmt.Sprintf(`"external_id": %q, "user_id": %q, "text": %q`, name, user, text)}, more...)
	return call("POST /v1/tweets", "{"+strings.Join(fields, ", ")+"}")
}

func (e exchange) keyed(key string) exchange {
	e.Key = key
	return e
}

const english = `"metadata": {"lang": "en"}`

// The webhook's secret was replaced, so both of these sign its messages. The words happen to be valid base64.
const (
	oldSecret = "whsec_made+up+first+secret+of+fixtures"
	newSecret = "whsec_made+up+other+secret+of+fixtures"
)

// archived is written before the event log is moved into Parquet.
var archived = []exchange{
	call("PUT /v1/categories/hashtag", `{"scopes": [["lang"]]}`),
	call("PUT /v1/categories/retweet", `{"scopes": [["lang"]]}`),
	call("PUT /v1/categories/tweet:link", `{"scopes": [["lang"]]}`),
	call("PUT /v1/categories/tweet:phrase", `{"scopes": [["lang"]]}`),
	call("PUT /v1/categories/tweet:like", `{"scopes": [["lang"]]}`),
	call("PUT /v1/categories/product", `{"scopes": [["country"], ["country", "department"]]}`),
	call("PUT /v1/categories/query", `{"public": false}`),
	call("PUT /v1/blocklist?category=video&item=spam"),

	call("PATCH /v1/users/ada", `{"name": "Ada Ñ", "avatar_url": "https://example.com/ada.png", "metadata": {"city": "Nowhere"}}`),
	call("PATCH /v1/users/dee", `{"name": "Dee", "protected": true}`),
	call("PUT /v1/users/ada/following/bo"),
	call("PUT /v1/users/ada/following/cy"),
	call("PUT /v1/users/ada/following/007"),
	call("PUT /v1/users/ada/following/star"),
	call("PUT /v1/users/bo/following/ada"),
	call("PUT /v1/users/ada/following/dee"),
	call("PUT /v1/users/dee/followers/ada"),
	call("PUT /v1/users/fay/following/dee"), // This one stays a request.
	call("PUT /v1/users/ada/mutes/007"),
	call("PUT /v1/users/bo/blocks/cy"),
	call("POST /v1/import/follows", fans("star")...),
	call("PUT /v1/groups/runners", `{"name": "Runners", "owner": "ada", "private": true, "metadata": {"pace": 5}}`),
	call("PUT /v1/groups/runners/members/bo"),
	call("PUT /v1/groups/garden", `{"name": "Garden", "owner": "cy"}`),
	call("PUT /v1/groups/garden/members/ada"),
	call("PUT /v1/groups/closing", `{"owner": "cy"}`),
	call("PUT /v1/users/ada/lists/friends/members/dee"),
	call("PUT /v1/users/ada/lists/friends/members/star"),
	call("PUT /v1/users/ada/lists/empty"),
	call("PUT /v1/users/ada/tags/Tides"),

	tweet("moon", "bo", "Moon sighted #Eid https://example.com/moon?utm_source=x", english,
		`"media": [{"url": "https://example.com/moon.jpg", "type": "image", "alt": "A crescent", "width": 640, "height": 480}]`).keyed("k1"),
	tweet("tokyo", "cy", "今日は東京へ行く #東京 #eid", `"created_at": "2026-03-18T09:00:00Z"`).keyed("k2"),
	tweet("old", "cy", "Years ago #History", `"created_at": "2019-05-01T12:00:00Z"`),
	tweet("muted", "007", "Muted #Eid"),
	tweet("oops", "bo", "A mistake #Oops example.org/oops"),
	tweet("brief", "bo", "Briefly here #Brief example.org/brief"),
	tweet("famous", "star", "Greetings, everyone #Greetings"),
	tweet("farewell", "gus", "Goodbye #Gone"),
	tweet("wave", "fay", "Safe travels", `"reply_to": "ext:farewell"`),
	tweet("deal", "eve", "Buy now #Deal"),
	tweet("shy", "ivy", "Soon private #Shy"),
	call("PUT /v1/users/ada/likes/ext:moon", `{"emoji": "🌙"}`),
	call("PUT /v1/users/dee/likes/ext:moon"),
	call("PUT /v1/users/007/likes/ext:moon"),
	call("PUT /v1/users/ada/likes/ext:brief"),
	call("PUT /v1/users/ada/bookmarks/ext:tokyo"),

	call("POST /v1/events",
		`{"type": "video", "item_id": "v1", "count": 5, "user_id": "ada"}`,
		`{"type": "video", "item_id": "spam", "count": 99}`,
		`{"type": "video", "item_id": "v2", "count": 3, "timestamp": "2026-03-17T10:15:00Z"}`,
		`{"type": "video", "item_id": "v3", "timestamp": "2025-01-01T00:00:00Z"}`,
		`{"type": "product", "item_id": "boot", "count": 4, "country": "DE", "department": "shoes"}`,
		`{"type": "product", "item_id": "hat", "count": 2, "country": "DE"}`,
		`{"type": "product", "item_id": "boot", "country": "São Tomé", "department": "shoes"}`,
		`{"type": "query", "item_id": "rain", "user_id": "bo"}`,
		`{"type": "trial", "item_id": "t1"}`).keyed("k3"),
	call("POST /v1/events/retractions", `{"type": "product", "item_id": "hat", "country": "DE"}`).keyed("k3"),
}

// fans returns enough follows to make a user a celebrity.
func fans(user string) (lines []string) {
	for n := range celebrityThreshold {
		lines = append(lines, fmt.Sprintf(`{"user_id": "fan%d", "follows": %q}`, n, user))
	}
	return lines
}

// logged is written next, and stays in the event log.
var logged = []exchange{
	call("POST /v1/users/bo/notifications/read"),
	call("POST /v1/tweets/ext:moon/retweets", `{"user_id": "ada"}`).keyed("k4"),
	tweet("science", "ada", "বিজ্ঞান #বিজ্ঞান #Eid"),
	tweet("reply", "ada", "Saw it too, @dee", `"reply_to": "ext:moon"`).keyed("k5"),
	tweet("thanks", "bo", "Thanks", `"reply_to": "ext:reply"`),
	tweet("quote", "ada", "Have fun", `"quote_of": "ext:tokyo"`, `"mentions": ["007"]`),
	tweet("inner", "bo", "For followers #Inner", `"visibility": "followers"`),
	tweet("diary", "dee", "A protected note #Diary"),
	tweet("track", "bo", "Six laps #Track", `"group": "runners"`),
	tweet("roses", "cy", "In bloom #Roses", `"group": "garden"`),
	tweet("last", "cy", "Last orders #Closing", `"group": "closing"`),
	tweet("tides", "fay", "High water #Tides"),
	tweet("cafe", "bo", "Café at five #Tea"),
	call("PUT /v1/users/eve/suspension"),

	// These make a story, and a burst for the webhook.
	tweet("news1", "w1", "Harbour bridge closed after a ferry struck it #Harbour https://example.com/bridge", english),
	tweet("news2", "w2", "Stuck for an hour near harbour bridge today #Harbour", english),
	tweet("news3", "w3", "Engineers inspect harbour bridge pillars tonight #Harbour https://example.com/bridge", english),
	tweet("news4", "w4", "Does anyone know when harbour bridge reopens? #Harbour", english),
	tweet("news5", "w5", "Buses avoid harbour bridge until further notice #Harbour https://example.com/bridge"),
	tweet("news6", "w6", "My window shows harbour bridge completely empty #Harbour"),

	// The webhook is paused from its start, so a message of each type waits. Nothing can listen on its port.
	call("PUT /v1/webhooks/app", `{"url": "http://127.0.0.1:0/never-called", "paused": true, "secret": "`+oldSecret+`",`,
		`"events": ["tweet.created", "tweet.updated", "tweet.deleted", "notification.created", "user.erased", "trend.rising"],`,
		`"rising": {"category": "hashtag", "window": "1h", "min_users": 5}}`),
	call("PUT /v1/webhooks/app", `{"secret": "`+newSecret+`"}`),
	call("POST /v1/users/gus/erasure"),
	tweet("notice", "star", "On tour, with @fay"),
	call("PATCH /v1/tweets/ext:cafe", `{"text": "Café at six #Coffee"}`),
	call("DELETE /v1/tweets/ext:oops"),

	call("POST /v1/events",
		`{"type": "video", "item_id": "v1", "count": 2, "user_id": "bo"}`,
		`{"type": "video", "item_id": "a}:b"}`,
		`{"type": "trial", "item_id": "t2"}`).keyed("k6"),
	call("POST /v1/events/retractions", `{"type": "product", "item_id": "boot", "country": "DE", "department": "shoes"}`).keyed("k7"),
	call("POST /v1/import/events?source=views&first_row=0", `{"type": "video", "item_id": "v2"}`),
	call("DELETE /v1/categories/trial"),
}

// unread is written last, with no worker and no Redis, so nothing has read it from either log.
var unread = []exchange{
	tweet("late", "bo", "Fresh gossip #Late https://example.com/late", english).keyed("k8"),
	tweet("answer", "ada", "Tell me more", `"reply_to": "ext:late"`),
	call("PATCH /v1/tweets/ext:famous", `{"text": "Hello, world #Hello"}`),
	call("DELETE /v1/tweets/ext:brief"),
	call("PUT /v1/users/dee/likes/ext:tokyo", `{"emoji": "🗼"}`),
	call("DELETE /v1/users/007/likes/ext:moon"),
	call("PUT /v1/users/ada/bookmarks/ext:diary"),
	call("PUT /v1/users/fay/following/bo"),
	call("PATCH /v1/users/bo", `{"name": "Bo"}`),
	call("POST /v1/import/tweets",
		`{"user_id": "jo", "key": "row-1", "text": "Brought along #Imported example.org/imported", "created_at": "2026-03-19T18:10:00Z"}`).keyed("k9"),
	call("DELETE /v1/groups/closing"),
	call("POST /v1/events", `{"type": "video", "item_id": "v1", "user_id": "cy"}`).keyed("k10"),
}

package compat

// This file has the requests whose replies the next fixture records. What each must give is
// worked out from the writes, so that no wrong reply is kept.

// step is a request, as for call, and what it must give: either part of its reply as JSON, or its outline.
type step struct{ route, want string }

const (
	lastMinutes = "start=2026-03-19T18:00:00Z&end=2026-03-19T18:31:00Z"
	lastDays    = "start=2026-03-16T00:00:00Z&end=2026-03-19T18:31:00Z"
	allTime     = "start=2019-01-01T00:00:00Z&end=2026-03-19T18:31:00Z&exact=true"
	top         = "GET /v1/topk?category="
)

// exported reads what exports carry, so a server that has imported them must give the same replies.
var exported = []step{
	{"GET /v1/users/ada/home", "answer late notice cafe tides roses track diary inner quote thanks reply science retweet:moon famous moon tokyo old"},
	{"GET /v1/users/bo/tweets?viewer=007", "late cafe thanks moon"},
	{"GET /v1/users/bo/tweets?viewer=cy", ""},
	{"GET /v1/users/dee/tweets?viewer=fay", ""},
	{"GET /v1/users/eve/tweets?viewer=ada", ""},
	{"GET /v1/users/ivy/tweets?viewer=ada", ""},
	{"GET /v1/tweets?ids=ext:oops,ext:brief,ext:farewell,ext:last,ext:wave,ext:deal", "wave deal"},
	{"GET /v1/tweets/ext:moon?viewer=ada", `{"like_count": 2, "reactions": {"🌙": 1}, "reply_count": 1, "retweet_count": 1, "viewer": {"liked": true}}`},
	{"GET /v1/tweets/ext:moon/replies", "reply"},
	{"GET /v1/tweets/ext:moon/retweets", "ada"},
	{"GET /v1/tweets/ext:thanks/thread", "moon reply"},
	{"GET /v1/users?ids=ada,bo,dee,eve,gus,star&viewer=fay", `{"users": [{"name": "Ada Ñ", "following": 5}, {"name": "Bo", "followers": 2},
		{"protected": true, "viewer": {"requested": true}}, {"suspended": true}, {"tweets": 0}, {"followers": 8}]}`},
	{"GET /v1/users/ada/following", "007 bo cy dee star"},
	{"GET /v1/users/bo/followers", "ada fay"},
	{"GET /v1/users/dee/requests", "fay"},
	{"GET /v1/users/ada/mutes", "007"},
	{"GET /v1/users/bo/blocks", "cy"},
	{"GET /v1/users/dee/likes", "tokyo moon"},
	{"GET /v1/users/ada/bookmarks", "diary tokyo"},
	{"GET /v1/users/ada/groups", "garden runners"},
	{"GET /v1/users/cy/groups", "garden"},
	{"GET /v1/groups/runners?viewer=bo", `{"owner": "ada", "private": true, "members": 2, "tweets": 1}`},
	{"GET /v1/groups/runners/members", "ada bo"},
	{"GET /v1/groups/garden/tweets?viewer=fay", "roses"},
	{"GET /v1/users/ada/lists", "empty friends"},
	{"GET /v1/users/ada/lists/friends/tweets", "notice diary famous"},
	{"GET /v1/users/ada/tags", "tides"},
	{"GET /v1/search?q=cafe", "cafe"},
	{"GET /v1/search?q=%E4%BA%AC", "tokyo"},
	{"GET /v1/search?q=%23eid&viewer=ada", "science moon tokyo"},
	{"GET /v1/search?q=hello+OR+gossip", "late famous"},
	{"GET /v1/search?q=five+OR+greetings+OR+mistake+OR+briefly+OR+goodbye", ""},
	{"GET /v1/search?q=laps+OR+followers&viewer=007", ""},
}

// stored reads the rest.
var stored = []step{
	{top + "video&" + lastMinutes, "v1=8 a}:b=1 v2=1"},
	{top + "video&" + lastDays, "v1=8 v2=4 a}:b=1"},
	{top + "video&" + allTime, "v1=8 v2=4 a}:b=1 v3=1"},
	{top + "video&by=users&k=1&" + allTime, "v1=8"},
	{top + "product&" + lastMinutes, "boot=4 hat=1"},
	{top + "product&scope[country]=DE&" + lastMinutes, "boot=3 hat=1"},
	{top + "product&scope[country]=DE&" + allTime, "boot=3 hat=1"},
	{top + "product&scope[country]=S%C3%A3o+Tom%C3%A9&scope[department]=shoes&" + allTime, "boot=1"},
	{top + "query&" + lastMinutes, "rain=1"},
	{top + "trial&" + lastMinutes, `{"items": [], "unknown_category": true}`},
	{top + "hashtag&" + lastMinutes, "harbour=6 eid=3 coffee=1 hello=1 imported=1 late=1 roses=1 tides=1 বিজ্ঞান=1"},
	{top + "hashtag&k=2&" + lastDays, "harbour=6 eid=4"},
	{top + "hashtag&k=20&" + allTime, "harbour=6 eid=4 coffee=1 hello=1 history=1 imported=1 late=1 roses=1 tides=1 বিজ্ঞান=1 東京=1"},
	{top + "hashtag&scope[lang]=en&" + lastMinutes, "harbour=4 eid=1 late=1"},
	{top + "retweet&scope[lang]=en&" + lastMinutes, "moon=1"},
	{top + "tweet:link&" + lastMinutes, "https://example.com/bridge=3 https://example.com/late=1 https://example.com/moon=1 https://example.org/imported=1"},
	{top + "tweet:link&scope[lang]=en&" + allTime, "https://example.com/bridge=2 https://example.com/late=1 https://example.com/moon=1"},
	{top + "tweet:like&" + lastMinutes, "moon=2 tokyo=1"},
	{top + "tweet:like&" + allTime, "moon=2 tokyo=1"},
	{top + "tweet:phrase&k=3&" + lastMinutes, "bridge=6 harbour=6 harbour bridge=6"},
	{"GET /v1/categories", "hashtag product query retweet tweet:like tweet:link tweet:phrase video"},
	{"GET /v1/categories/product", `{"scopes": [["country"], ["country", "department"]], "public": true}`},
	{"GET /v1/categories/query", `{"public": false}`},
	{"GET /v1/blocklist?category=video", "spam"},
	{"GET /v1/tweets/ext:moon/likes", "dee ada"},
	{"GET /v1/users/bo/notifications", `{"unread": 4, "notifications": [{"type": "follow", "actors": ["fay", "ada"]},
		{"type": "reply"}, {"type": "reply"}, {"type": "retweet"}, {"type": "like", "actors": ["dee", "ada"], "read": true}]}`},
	{"GET /v1/users/cy/notifications", `{"notifications": [{"type": "like", "actors": ["dee"]}, {"type": "quote"}, {"type": "follow"}]}`},
	{"GET /v1/users/dee/notifications", `{"notifications": [{"type": "mention"}, {"type": "request", "actors": ["fay"]}, {"type": "follow"}]}`},
	{"GET /v1/webhooks/app", `{"paused": true, "delivered": 0, "dropped": 0}`},
}

// loose reads what a later version may rank or word in another way. The fixture keeps only the part given here.
var loose = []step{
	{"GET /v1/stories?limit=1", `{"stories": [{"rank": 1}]}`},
	{"GET /v1/stories?limit=1&scope[lang]=en", `{"stories": [{"rank": 1}]}`},
	{"GET /v1/users/ada/for-you?limit=3", `{"tweets": [{}, {}, {}]}`},
}

// takenBack undoes what the fixture has counted, in the archive and in the log, and reads what is left.
var takenBack = []step{
	{"DELETE /v1/users/ada/likes/ext:moon", ""},
	{"GET /v1/tweets/ext:moon/likes", "dee"},
	{top + "tweet:like&scope[lang]=en&" + lastMinutes, "moon=1"},
	{"DELETE /v1/users/fay/following/bo", ""},
	{"DELETE /v1/tweets/ext:answer", ""},
	{"DELETE /v1/tweets/ext:moon", ""},
	{"DELETE /v1/tweets/ext:news1", ""},
	{"DELETE /v1/tweets/ext:cafe", ""},
	{"POST /v1/users/cy/erasure", ""},
	{"DELETE /v1/users/eve/suspension", ""},
	{top + "hashtag&" + lastDays, "harbour=5 eid=2 deal=1 hello=1 imported=1 late=1 tides=1 বিজ্ঞান=1"},
	{top + "hashtag&" + allTime, "harbour=5 eid=2 deal=1 hello=1 imported=1 late=1 tides=1 বিজ্ঞান=1"},
	{top + "hashtag&scope[lang]=en&" + lastMinutes, "harbour=3 late=1"},
	{top + "retweet&scope[lang]=en&" + lastMinutes, ""},
	{top + "tweet:link&" + lastMinutes, "https://example.com/bridge=2 https://example.com/late=1 https://example.org/imported=1"},
	{top + "tweet:link&scope[lang]=en&" + allTime, "https://example.com/bridge=1 https://example.com/late=1"},
	{top + "tweet:like&" + lastMinutes, ""},
	{top + "tweet:like&" + allTime, ""},
	{top + "tweet:phrase&k=3&" + lastMinutes, "bridge=5 harbour=5 harbour bridge=5"},
	{top + "tweet:phrase&k=3&scope[lang]=en&" + lastMinutes, "bridge=3 harbour=3 harbour bridge=3"},
	{"GET /v1/search?q=moon+OR+ferry+OR+cafe+OR+years", ""},
	{"GET /v1/users/dee/likes", ""},
	{"GET /v1/users/bo", `{"followers": 1, "tweets": 4}`},
	{"GET /v1/users/bo/notifications", `{"notifications": [{"type": "reply"}, {"type": "follow", "actors": ["ada"], "read": true}]}`},
}

package webhook_test

import (
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline"
)

var timelineEvents = []string{"tweet.created", "tweet.updated", "tweet.deleted", "notification.created", "user.erased"}

func TestEachEventArrives(t *testing.T) {
	eachStore(t, func(t *testing.T, url string) {
		all, deletes := newReceiver(t, nil), newReceiver(t, nil)
		s := newSite(t, url, "all")
		s.say("ada", "before the webhook")
		s.define("all", all, timelineEvents...)
		s.define("deletes", deletes, "tweet.deleted")

		id := s.say("ada", `"hello" \ 🔥`)
		s.drain("all")
		all.want("type timestamp data.id data.text", "tweet.created 2026-03-19T12:00:30Z "+id+` "hello" \ 🔥`)

		s.do("PATCH /v1/tweets/"+id, `{"text": "again"}`)
		s.do("PUT /v1/users/bob/likes/"+id, "")
		s.drain("all")
		all.want("type data.user_id data.text data.type data.actors data.tweet.text", "tweet.updated ada again", `notification.created ada like ["bob"] again`)

		s.do("DELETE /v1/tweets/"+id, "")
		s.do("POST /v1/users/bob/erasure", "")
		s.drain("all")
		s.drain("deletes")
		all.want("type data.id", "tweet.deleted "+id, "user.erased bob")
		deletes.want("type data.id", "tweet.deleted "+id)
		s.await("all", "delivered", "5")
	})
}

func TestImportsSendNothing(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, nil)
	s := newSite(t, testserver.SQLiteURL(t), "all")
	s.define("app", r, timelineEvents...)
	s.do("PUT /v1/webhooks/app", `{"paused": true}`)
	for _, row := range [][2]string{
		{"follows", `{"user_id": "bob", "follows": "ada"}`},
		{"tweets", `{"user_id": "ada", "text": "hi @bob", "external_id": "1"}`},
		{"tweets", `{"user_id": "bob", "retweet_of": "ext:1"}`},
		{"likes", `{"user_id": "bob", "tweet": "ext:1"}`},
	} {
		reply := s.do("POST /v1/import/"+row[0], "%s", row[1])
		equal(t, "stored in "+reply.Raw, reply.Get("stored").Int(), 1)
	}
	equal(t, "deleted", s.do("POST /v1/import/tweets", `{"external_id": "1", "deleted": true}`).Get("deleted").Int(), 1)
	s.say("ada", "live")
	s.sync()
	equal(t, "backlog", s.do("GET /v1/webhooks/app", "").Get("backlog").Int(), 1)
}

func TestABacklogIsRenderedAsItIsSent(t *testing.T) {
	eachStore(t, func(t *testing.T, url string) {
		r := newReceiver(t, nil)
		s := newSite(t, url, "all")
		s.define("app", r, "tweet.created", "notification.created")
		s.do("PUT /v1/webhooks/app", `{"paused": true}`)
		kept := s.say("ada", "first draft")
		s.do("PUT /v1/users/cy/likes/"+s.say("eve", "forget me"), "")
		s.do("PUT /v1/users/bore/likes/"+kept, "")
		s.sync()
		s.await("app", "backlog", "4")

		s.do("PATCH /v1/tweets/"+kept, `{"text": "final"}`)
		s.do("PUT /v1/users/ada/mutes/bore", "")
		s.do("POST /v1/users/eve/erasure", "")
		equal(t, "the backlog without eve's notification", s.do("GET /v1/webhooks/app", "").Get("backlog").Int(), 3)
		s.do("PUT /v1/webhooks/app", `{"paused": false}`)
		s.drain("app")
		r.want("type data.text", "tweet.created final")
	})
}

func TestOnlyWorkersDeliver(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, nil)
	s := newSite(t, testserver.SQLiteURL(t), "api")
	s.define("app", r, "tweet.created")
	s.say("ada", "by the API")
	s.sync()

	// A program that uses the library on the same database must leave the changes for the server.
	library, err := timeline.Open(t.Context(), s.database, testserver.StartRedis(t).Client(), timeline.Options{Now: s.clock.Now})
	must(t, err)
	_, _, err = library.Publish(t.Context(), timeline.Draft{UserID: "ada", Text: "by the library"})
	must(t, err)
	must(t, library.Sync(t.Context()))
	must(t, library.Close())
	s.sync()

	worker := s.another("worker")
	s.await("app", "delivered", "2")
	r.want("data.text", "by the API", "by the library")

	must(t, worker.Close(t.Context()))
	s.say("ada", "without a worker")
	s.sync()
	s.another("api") // Joining takes longer than a delivery would.
	equal(t, "backlog", s.do("GET /v1/webhooks/app", "").Get("backlog").Int(), 1)
	equal(t, "the metric", strings.Contains(s.do("GET /metrics", "").Raw, `trendline_webhook_backlog{webhook="app"} 1`), true)
}

func TestAnErasureLeavesNoNotificationQueued(t *testing.T) {
	t.Parallel()
	s := newSite(t, testserver.SQLiteURL(t), "api") // Without a worker, the notification is made during the erasure.
	s.define("app", newReceiver(t, nil), "notification.created")
	s.do("POST /v1/tweets", `{"user_id": "ada", "text": "hi", "mentions": ["eve"]}`)
	s.do("POST /v1/users/eve/erasure", "")
	equal(t, "the users in the backlog", s.query(`SELECT user_id FROM tl_webhook_messages`), "")
}

func TestWithoutAWebhookTheLogIsNotConsumed(t *testing.T) {
	eachStore(t, func(t *testing.T, url string) {
		const position = `SELECT seq FROM tl_consumers WHERE name = 'outbox'`
		const head = `SELECT max(seq) FROM tl_changes`
		r := newReceiver(t, nil)
		s := newSite(t, url, "all")
		s.watchProducts(r)
		before := s.query(position)
		for range 2 { // The index waits longer between batches than the outbox would.
			s.say("ada", "unwatched")
			s.awaitRows(`SELECT seq FROM tl_consumers WHERE name = 'search'`, s.query(head))
		}
		equal(t, "the position", s.query(position), before)
		s.sync() // as the sweep does
		equal(t, "the position that lets the log shrink", s.query(position), s.query(head))

		s.say("ada", "before the webhook")
		s.define("app", r, "tweet.created")
		s.say("ada", "watched")
		s.await("app", "delivered", "1")
		s.drain("app")
		r.want("data.text", "watched")
	})
}

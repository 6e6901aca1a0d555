package webhook_test

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/backup"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/internal/webhook/outbox"
)

func TestAFailedMessageIsRetriedUnderItsID(t *testing.T) {
	eachStore(t, func(t *testing.T, url string) {
		r := newReceiver(t, func(n int, w http.ResponseWriter, _ *http.Request) {
			switch n {
			case 1:
				w.WriteHeader(http.StatusInternalServerError)
			case 3:
				w.WriteHeader(http.StatusGone)
			}
		})
		s := newSite(t, url, "all")
		s.define("app", r, "tweet.created")
		s.say("ada", "refused")
		equal(t, "oldest", s.await("app", "last_error", "status 500").Get("oldest_at").Str, "2026-03-19T12:00:30Z")

		s.clock.Advance(2 * time.Second) // The receiver's rest is over, and the message's is not.
		s.say("ada", "passes it")
		s.await("app", "delivered", "1")
		s.clock.Advance(5 * time.Second)
		s.await("app", "paused_by", "receiver")
		s.clock.Advance(time.Minute)
		s.do("PUT /v1/webhooks/app", `{"url": %q}`, r.URL)
		s.drain("app")
		calls := r.await(4)
		r.want("data.text", "refused", "passes it", "refused", "refused")
		if calls[0].id != calls[2].id || calls[0].id != calls[3].id || calls[0].id == calls[1].id {
			t.Errorf("the calls are %v", calls)
		}
	})
}

func TestReceiversInTroubleDelayNoOther(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	slow := newReceiver(t, func(_ int, _ http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	busy := newReceiver(t, func(_ int, w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	good := newReceiver(t, nil)
	s := newSite(t, testserver.SQLiteURL(t), "all")
	for name, r := range map[string]*receiver{"a-slow": slow, "busy": busy, "good": good} {
		s.define(name, r, "tweet.created")
	}
	s.say("ada", "first")
	slow.await(1)
	s.await("busy", "last_error", "status 429")
	s.await("good", "delivered", "1")
	s.clock.Advance(9 * time.Minute)
	s.say("ada", "second")
	s.await("good", "delivered", "2")
	equal(t, "the slow receiver's state", s.do("GET /v1/webhooks/a-slow", "").Get("[backlog,last_error]").Raw, "[2]")
	close(release)

	const more = 300 // They take more than one round.
	s.do("PUT /v1/webhooks/a-slow", `{"paused": true}`)
	for i := range more {
		s.say("ada", fmt.Sprint(i))
	}
	s.do("PUT /v1/webhooks/a-slow", `{"paused": false}`)
	s.drain("a-slow")
	equal(t, "calls of the slow receiver", len(slow.await(1)), 2+more)
	equal(t, "calls within Retry-After", len(busy.await(1)), 1)
}

func TestABacklogIsBounded(t *testing.T) {
	t.Parallel()
	testserver.EachStore(t, func(t *testing.T, url string) {
		r := newReceiver(t, nil)
		s := newSite(t, url, "all")
		s.define("app", r, "tweet.deleted")
		s.do("PUT /v1/webhooks/app", `{"paused": true}`)
		changes := make([]outbox.Change, 100_007)
		for i := range changes {
			changes[i] = outbox.Change{Type: outbox.TweetDeleted, Seq: int64(i), Time: noon.Add(time.Duration(i) * time.Second), ID: fmt.Sprint(i)}
		}
		must(t, s.Webhooks.Enqueue(t.Context(), changes...))
		state := s.do("GET /v1/webhooks/app", "")
		equal(t, "the state", state.Get("[backlog,dropped,oldest_at]").Raw, `[100000,7,"2026-03-19T12:00:37Z"]`)

		s.clock.Advance(72*time.Hour + 10*time.Second)
		equal(t, "the backlog after three days", s.await("app", "dropped", "10").Get("backlog").Int(), 99_997)
		metrics := s.do("GET /metrics", "").Raw
		for _, want := range []string{`dropped_total{webhook="app"} 10`, `lag_seconds{webhook="app"} 259200`, `paused{webhook="app"} 1`} {
			equal(t, want, strings.Contains(metrics, "trendline_webhook_"+want+"\n"), true)
		}

		s.do("DELETE /v1/webhooks/app", "")
		equal(t, "messages left", s.query(`SELECT count(*) FROM tl_webhook_messages`), "0")
		r.want("type")
	})
}

func TestAReplacedSecretSignsForADay(t *testing.T) {
	t.Parallel()
	signatures := make(chan int, 2)
	r := newReceiver(t, func(_ int, _ http.ResponseWriter, r *http.Request) {
		signatures <- len(strings.Fields(r.Header.Get("webhook-signature")))
	})
	s := newSite(t, testserver.SQLiteURL(t), "all")
	s.define("app", r, "tweet.created")
	other := strings.Repeat("A", 32)
	s.do("PUT /v1/webhooks/app", `{"secret": %q}`, other)
	s.say("ada", "the receiver still has the old secret")
	s.drain("app")
	equal(t, "signatures", <-signatures, 2)

	s.do("PUT /v1/webhooks/app", `{"secret": %q}`, secret)
	s.clock.Advance(24 * time.Hour)
	s.say("ada", "a day later")
	s.drain("app")
	equal(t, "signatures", <-signatures, 1)
}

func TestARestoredWebhookWaitsToBeResumed(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, nil)
	original := newSite(t, testserver.SQLiteURL(t), "api")
	original.define("app", r, "tweet.created")
	original.say("ada", "before the backup")
	original.sync()
	dir, database := filepath.Join(t.TempDir(), "backup"), testserver.PostgresURL(t)
	_, err := backup.Write(t.Context(), dir, backup.Options{DatabaseURL: original.database, ArchiveURL: original.archive})
	must(t, err)
	s := original
	s.database, s.archive, s.redis = database, "file://"+t.TempDir(), testserver.StartRedis(t).URL()
	restored, err := backup.Restore(t.Context(), dir, backup.Options{DatabaseURL: s.database, ArchiveURL: s.archive})
	must(t, err)
	equal(t, "webhooks", restored.Webhooks(), 1)

	s = s.another("all")
	witness := newReceiver(t, nil)
	s.define("witness", witness, "tweet.created")
	s.say("ada", "on the copy")
	s.drain("witness")
	equal(t, "the state", s.do("GET /v1/webhooks/app", "").Get("[paused_by,backlog]").Raw, `["restore",2]`)
	r.want("type")
	s.do("PUT /v1/webhooks/app", `{"paused": false}`)
	s.drain("app")
	r.want("data.text", "before the backup", "on the copy")
}

func TestMessagesSurviveAKill(t *testing.T) {
	testserver.Long(t)
	t.Parallel()
	r := newReceiver(t, func(n int, _ http.ResponseWriter, r *http.Request) {
		if n == 1 {
			<-r.Context().Done()
		}
	})
	env := []string{"TRENDLINE_DATABASE_URL=" + testserver.SQLiteURL(t), "TRENDLINE_REDIS_URL=" + testserver.StartRedis(t).URL(), "TRENDLINE_ARCHIVE_URL=file://" + t.TempDir()}
	process, url := servertest.Serve(t, env)
	s := site{t: t, url: url}
	s.define("app", r, "tweet.created")
	s.say("ada", "under way")
	first := r.await(1)[0]
	s.say("ada", "just acknowledged")
	process.Stop(syscall.SIGKILL)

	_, s.url = servertest.Serve(t, env)
	s.await("app", "delivered", "2")
	for _, c := range r.await(3) {
		equal(t, "the same id", c.id == first.id, c.Raw == first.Raw)
	}
	r.want("data.text", "under way", "under way", "just acknowledged")
}

func TestAChangedReceiverGetsTheBacklogAtOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, url string) {
		old := newReceiver(t, func(_ int, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNotFound) })
		moved := newReceiver(t, nil)
		s := newSite(t, url, "all")
		s.define("app", old, "tweet.created")
		s.say("ada", "hello")
		s.await("app", "last_error", "status 404")
		s.define("app", moved, "tweet.created") // The clock stands still, so no retry comes by itself.
		equal(t, "the id", moved.await(1)[0].id, old.await(1)[0].id)
	})
}

func TestAMessageOfALaterReleaseHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, nil)
	s := newSite(t, testserver.SQLiteURL(t), "api")
	s.define("app", r, "tweet.created")
	s.say("ada", "unknown")
	s.sync()
	s.query(`UPDATE tl_webhook_messages SET type = 'tweet.pinned' RETURNING type`)
	s.say("ada", "known")
	s.another("worker")
	equal(t, "backlog", s.await("app", "delivered", "1").Get("backlog").Int(), 1)
	r.want("data.text", "known")
}

func TestMessagesAreSentWhileRedisIsDown(t *testing.T) {
	t.Parallel()
	r, redis := newReceiver(t, nil), testserver.StartRedis(t)
	s := site{t: t, clock: testserver.NewClock(noon), database: testserver.SQLiteURL(t), redis: redis.URL(), archive: "file://" + t.TempDir()}.another("all")
	s.do("PUT /v1/webhooks/app", `{"url": %q, "secret": %q, "events": ["trend.rising"], "paused": true}`, r.URL, secret)
	s.tag("eclipse", 3)
	s.await("app", "backlog", "1")
	redis.Kill()
	s.do("PUT /v1/webhooks/app", `{"events": ["trend.rising", "notification.created"], "paused": false}`)
	s.do("PUT /v1/users/bob/likes/"+s.say("ada", "hello"), "")
	equal(t, "backlog", s.await("app", "delivered", "1").Get("backlog").Int(), 1)
	r.want("type", "notification.created")

	redis.Restart()
	testserver.Eventually(t, func() error {
		s.clock.Advance(time.Second)
		if s.do("GET /v1/webhooks/app", "").Get("backlog").Int() > 0 {
			return errors.New("the burst still waits")
		}
		return nil
	})
	r.want("data.item", "#eclipse")
}

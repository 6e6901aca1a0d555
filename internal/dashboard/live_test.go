package dashboard_test

import (
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/testserver"
)

const otterStream = "/v1/users/otter/home/stream"

// twoHomesAgree opens a home on each site. Neither polls, so each learns from its stream what the other did.
func twoHomesAgree(t *testing.T, first, second *site) {
	first.follow("otter", "heron")
	heron := openBrowser(t, first.url+"/#/timeline?user=heron")
	otter := heron.openTab(second.url + "/#/timeline?user=otter")
	heron.stopPolling()
	otter.stopPolling()

	heron.typeInto("#compose", "Stil"+kb.Tab+kb.Enter)
	otter.click(".retweet")
	heron.sees(".retweet", "Retweet 1")
	heron.sees("#unread", "2")

	heron.click(".edit")
	heron.typeInto("#edit", "Still")
	heron.click(".confirm")
	otter.sees(texts, "Still")

	heron.click(".remove")
	heron.click(".confirm")
	otter.sees(".empty h2", "This timeline is empty")
	otter.sees(".account dd", "0", "1", "0")
	otter.says("Live")
}

func TestTwoHomesAgree(t *testing.T) {
	t.Parallel()
	s := startSite(t, nil)
	twoHomesAgree(t, s, s)
}

func TestTwoHomesAgreeAcrossInstancesOnPostgreSQL(t *testing.T) {
	long(t)
	database, redis := testserver.PostgresURL(t), testserver.StartRedis(t).URL()+"?read_timeout=1m"
	shared := func(s *config.Settings) { s.DatabaseURL, s.RedisURL = database, redis }
	twoHomesAgree(t, startSite(t, shared), startSite(t, shared))
}

func TestActingOnATweetThatIsGoneSaysSoAndRemovesIt(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	id := s.oldTweet("heron", "Standing still", time.Hour)
	// Otter does not follow heron, so the stream says nothing of this tweet.
	b := openBrowser(t, s.url+"/#/timeline?user=otter&of=heron", 404)
	b.sees(texts, "Standing still")
	b.stopPolling()
	s.send("DELETE", "/v1/tweets/"+id, nil)
	b.click(".like")
	b.sees("#toast", "It has been deleted, or this user may not see it.")
	b.counts(".tweet", 0)
}

// The proxy speaks HTTP/1.1, over which a browser opens six connections for all its tabs.
func TestSevenTabsLeaveRoomToPost(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	home := s.url + "/#/timeline?user=otter"
	first := openBrowser(t, home)
	first.says("Live")
	var last *browser
	for range 6 {
		last = first.openTab(home)
		last.says("Live")
	}
	first.says("Polling")
	last.typeInto("#compose", "Pebble"+kb.Tab+kb.Enter)
	last.sees(texts, "Pebble")
	first.sees(texts, "Pebble")
}

func TestEveryPanelRecoversFromADroppedConnection(t *testing.T) {
	t.Parallel()
	s := startSite(t, nil)
	s.count("hashtag", "Moss", 2, 0)
	s.count("video", "v1", 2, 0)
	s.count("video", "v2", 1, 0)
	testserver.Must(t, s.server.Engine.Block(t.Context(), "video", "v2"))
	s.follow("otter", "heron")
	b := openBrowser(t, s.url)
	b.sees(names, "#Moss")
	b.counts(`#category:has([value="video"])`, 1)

	s.drop(everything)
	b.says("Offline")
	b.sees(`[data-shows="past"] `+names, "#Moss")
	b.until(`getComputedStyle($('.detail .figures')).opacity < 1`, true)
	b.choose("#category", "video")
	b.sees(".blocklist .banner strong", "Blocked items cannot be read.")
	b.counts(names, 0)
	s.restore(everything)
	b.sees(names, "v1")
	b.sees("#blocked li", "v2")
	b.says("Live")

	s.drop(everything)
	b.goTo("#/timeline?user=otter")
	b.sees(".following .banner strong", "Following cannot be read.")
	s.tweet("heron", "Missed")
	s.restore(everything)
	b.sees(texts, "Missed")
	b.sees("#following li", "heron")
	b.sees(".account dd", "0", "1", "0")
	b.says("Live")
	b.counts(".banner", 0)
}

func TestAProxysOwn404IsNotTakenForTheServers(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.oldTweet("otter", "Pebble", time.Hour)
	b := openBrowser(t, s.url+"/#/timeline?user=otter", 404)
	b.click(".remove")
	s.answer(everything, 404, "<h1>Not Found</h1>")
	b.click(".confirm")
	b.sees("dialog .error", "Something in front of the server answered 404.")
	b.says("Offline")
}

func TestABrokenOrSilentStreamIsNotLive(t *testing.T) {
	long(t)
	s := startSite(t, withKey)
	s.follow("otter", "heron")
	b := openBrowser(t, s.url+"/#/timeline?user=otter", 401)
	b.typeInto("#key", key+kb.Enter)
	b.says("Live")

	s.drop(otterStream)
	b.sees(".banner strong", "Live updates have stopped.")
	b.says("Delayed")
	s.tweet("heron", "one")
	b.sees(texts, "one")

	// One stream opens and then says nothing. The later ones are dropped, so that the warning stays.
	var opened atomic.Bool
	s.handle(otterStream, func(w http.ResponseWriter, r *http.Request) {
		if opened.Swap(true) {
			panic(http.ErrAbortHandler)
		}
		_, _ = io.WriteString(w, "retry: 1000\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	b.says("Live")
	b.run(`probe.passDeadlines(20_000)`)
	b.sees(".banner strong", "Live updates have stopped.")
	b.says("Delayed")

	s.restore(otterStream)
	b.stopPolling()
	s.tweet("heron", "two")
	b.sees(texts, "two", "one")
}

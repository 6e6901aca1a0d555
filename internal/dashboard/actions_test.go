package dashboard_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/trendline/trendline/internal/testserver"
)

func TestBlockActsOnceOnTheItemThatIsShown(t *testing.T) {
	t.Parallel()
	const blocklist = " /v1/blocklist?category=hashtag&item="
	s := startSite(t, nil)
	elk := object{"type": "hashtag", "item_id": "elk", "count": 2, "timestamp": time.Now().Unix()}
	s.send("POST", "/v1/events", elk)
	for tag, n := range map[string]int{"eel": 1, "emu": 3, "Eid": 4, "top": 5} {
		s.count("hashtag", tag, n, 0)
	}
	b := openBrowser(t, s.url)
	b.sees(names, "#top", "#Eid", "#emu", "#elk", "#eel")

	b.click("tbody tr:last-child button")
	b.doubleClick("#block", func() { b.sees("#block", "Unblock") })
	b.wrote("PUT" + blocklist + "eel")
	b.sees(names, "#top", "#Eid", "#emu", "#elk")

	b.click("tbody tr:last-child button")
	s.send("POST", "/v1/events/retractions", elk)
	b.sees(".detail > .label", "Not in this list now")
	b.click("#block")
	b.wrote("PUT" + blocklist + "elk")

	b.typeInto("#block-item", "#Eid "+kb.Enter)
	b.sees(names, "#top", "#emu")
	b.wrote("PUT" + blocklist + "#Eid")

	b.sees("#blocked li", "#eel", "#eid", "#elk")
	b.doubleClick("#blocked button", func() { b.sees("#blocked li", "#eid", "#elk") })
	b.wrote("DELETE" + blocklist + "eel")

	// Someone else blocks an item, whose button slides under the pointer just before the click.
	b.sees(names, "#top", "#emu", "#eel")
	click := b.aim("#blocked button")
	b.run(`(performance.now = () => 1e9, 0)`)
	testserver.Must(t, s.server.Engine.Block(t.Context(), "hashtag", "eel"))
	b.sees("#blocked li", "#eel", "#eid", "#elk")
	click(1)
	b.sees("#toast", "The page moved as you clicked, so nothing was done.")
	b.wrote()
}

func TestADoubleClickOnATweetActsOnce(t *testing.T) {
	t.Parallel()
	const retweeted = `.retweet[aria-pressed="true"]`
	s := startSite(t, nil)
	s.oldTweet("otter", "older", 2*time.Hour)
	s.oldTweet("otter", "newer", time.Hour)
	b := openBrowser(t, s.url+"/#/timeline?user=otter")

	b.doubleClick(".retweet", func() { b.counts(retweeted, 1) })
	b.wrote("POST /v1/tweets/ID/retweets")
	b.doubleClick(retweeted, func() { b.counts(retweeted, 0) })
	b.wrote("DELETE /v1/tweets/ID")

	b.doubleClick(".remove", func() { b.counts("dialog", 1) })
	b.wrote()
	b.sees("dialog .quoted", "newer")
	b.doubleClick(".confirm", func() { b.sees(texts, "older") })
	b.wrote("DELETE /v1/tweets/ID")
	b.counts("dialog", 0)
}

func TestADraftIsPostedOnceWhateverTheLinkDoes(t *testing.T) {
	t.Parallel()
	s := startSite(t, nil)
	s.loseReplies("/v1/tweets")
	b := openBrowser(t, s.url+"/#/timeline?user=otter")
	b.choose(".composer select", "followers")
	b.typeInto("#compose", "Pebble"+kb.Tab+kb.Enter)
	b.sees(".composer .error", "The server does not answer.")

	b.do(chromedp.Reload())
	b.until(`[$('#compose')?.value, $('.composer select')?.value]`, []string{"Pebble", "followers"})
	resume := s.stall("/v1/tweets")
	b.typeInto("#compose", kb.End+" "+kb.Backspace+kb.Tab+kb.Enter+kb.Enter)
	b.sees(`.post[aria-busy="true"]`, "Posting…")
	b.wrote("POST /v1/tweets")
	resume()
	b.until(`$('#compose').value`, "")
	var profile struct{ Tweets int }
	if err := s.api.Get(t.Context(), "/v1/users/otter", nil, &profile); err != nil || profile.Tweets != 1 {
		t.Errorf("the user has %d tweets (error: %v), want 1", profile.Tweets, err)
	}
}

func TestAFailureIsToldAfterItsDialogIsClosed(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	tweet := "/v1/tweets/" + s.oldTweet("otter", "Pebble", time.Hour)
	closed, release := context.WithCancel(t.Context())
	defer release()
	s.handle(tweet, func(w http.ResponseWriter, _ *http.Request) {
		<-closed.Done()
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	b := openBrowser(t, s.url+"/#/timeline?user=otter")
	b.click(".remove")
	b.click(".confirm")
	b.click(".cancel")
	release()
	b.sees("#toast", "The server does not answer.")
}

func TestANewNameLeavesProtectionAlone(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	b := openBrowser(t, s.url+"/#/timeline?user=heron&of=heron")
	b.click("#edit-profile")
	s.send("PATCH", "/v1/users/heron", object{"protected": true})
	b.typeInto("#name", "Hugo"+kb.Enter)
	b.sees(".profile .user", "Hugo")
	b.counts(".profile .protected", 1)
}

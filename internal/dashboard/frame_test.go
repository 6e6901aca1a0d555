package dashboard_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/trendline/trendline/internal/platform/access"
	"github.com/trendline/trendline/internal/testserver"
)

func TestTheKeyIsAskedForAndKeptForTheTab(t *testing.T) {
	t.Parallel()
	s := startSite(t, withKey)
	s.count("hashtag", "Secret", 1, 0)
	b := openBrowser(t, s.url, 401, 403)
	b.sees("h1", "This server needs a key")
	b.focusIsOn("#key")

	b.press("wrong" + kb.Enter)
	b.sees("#key-error", "That key was not accepted.")
	token, err := access.Sign(secret, "otter", time.Now().Add(time.Hour))
	testserver.Must(t, err)
	b.run(fmt.Sprintf(`$('#key').value = %q`, token))
	b.press(kb.Enter)
	b.sees("#key-error", "That is a user token. The dashboard needs a server key.")
	b.typeInto("#key", key+kb.Enter)
	b.sees(names, "#Secret")

	b.do(chromedp.Reload())
	b.sees(names, "#Secret")
	b.until(`[localStorage.length, document.cookie, location.hash]`, []any{0, "", ""})

	b.click("#forget-key")
	b.sees("h1", "This server needs a key")
	b.until(`sessionStorage.length`, 0)
}

func TestDarkModeIsRemembered(t *testing.T) {
	long(t)
	const scheme = `getComputedStyle(document.documentElement).colorScheme === (matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark')`
	b := openBrowser(t, startSite(t, nil).url)
	b.counts(".empty", 1)
	b.until(scheme, false)
	b.click("#theme")
	b.until(scheme, true)
	b.do(chromedp.Reload())
	b.until(scheme, true)
}

func TestNothingScrollsSidewaysOnAPhone(t *testing.T) {
	long(t)
	wide := strings.Repeat("W", 120)
	s := startSite(t, withKey)
	s.follow(wide, "w"+wide)
	s.send("POST", "/v1/tweets", object{"user_id": wide, "text": "#" + wide, "media": []object{{"url": "https://example.com/" + wide, "type": "image", "alt": wide}}})
	s.count("hashtag", wide, 1_000_000_000, 0)

	b := openBrowser(t, s.url, 401)
	b.do(chromedp.EmulateViewport(320, 640))
	fits := func(ready string) {
		t.Helper()
		b.until(visible(ready)+`.length > 0`, true)
		b.until(`document.documentElement.scrollWidth - document.documentElement.clientWidth`, 0)
	}
	fits("#key")
	b.typeInto("#key", key+kb.Enter)
	b.typeInto("#block-item", "x"+wide[:30]+kb.Enter)
	b.counts("#blocked li", 1)
	fits(".plot g")
	b.goTo("#/trends?category=" + strings.Repeat("w", 64))
	fits(".empty")
	b.goTo("#/timeline?user=" + wide)
	fits(".tweet")
	b.click("#tab-discover")
	fits("#following li")
	b.goTo("#/timeline?user=" + wide + "&of=w" + wide)
	fits(".profile .byline")
	b.goTo("#/health")
	fits(".tile .sparkline")
}

func TestAViewIsKeptWhileAnotherPageIsOpen(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.count("video", "v1", 7, 0)
	s.oldTweet("heron", "Standing still", time.Hour)
	b := openBrowser(t, s.url+"/#/timeline?user=otter&of=heron")
	open := func(page, title string) {
		t.Helper()
		b.click(`#pages [data-page="` + page + `"]`)
		b.sees("h1", title)
	}
	b.sees(texts, "Standing still")
	open("trends", "Trends")
	b.choose("#category", "video")
	b.click(`input[value="6h"]`)
	b.sees(names, "v1")

	open("health", "Health")
	open("trends", "Trends")
	b.sees(names, "v1")
	b.sees(".meaning", "Counted most often in the last 6 hours.")
	open("timeline", "Profile")
	b.sees(texts, "Standing still")
}

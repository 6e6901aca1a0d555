package dashboard_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestTheKeyIsAskedForAndKeptForTheTab(t *testing.T) {
	s := startSite(t, key)
	s.count("hashtag", "Secret", 1, 0)
	b := openBrowser(t, s.url, 401)
	b.sees("h1", "This server needs a key")
	b.focusIsOn("#key")

	b.press("wrong" + kb.Enter)
	b.sees("#key-error", "That key was not accepted.")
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
	const scheme = `getComputedStyle(document.documentElement).colorScheme === (matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark')`
	b := openBrowser(t, startSite(t, "").url)
	b.counts(".empty", 1)
	b.until(scheme, false)
	b.click("#theme")
	b.until(scheme, true)
	b.do(chromedp.Reload())
	b.until(scheme, true)
}

func TestNothingScrollsSidewaysOnAPhone(t *testing.T) {
	long := strings.Repeat("W", 120)
	s := startSite(t, key)
	s.follow(long, "w"+long)
	s.send("POST", "/v1/tweets", object{"user_id": long, "text": "#" + long, "media": []object{{"url": "https://example.com/" + long, "type": "image", "alt": long}}})
	s.count("hashtag", long, 1_000_000_000, 0)

	b := openBrowser(t, s.url, 401)
	b.do(chromedp.EmulateViewport(320, 640))
	fits := func(ready string) {
		t.Helper()
		b.until(visible(ready)+`.length > 0`, true)
		b.until(`document.documentElement.scrollWidth - document.documentElement.clientWidth`, 0)
	}
	fits("#key")
	b.typeInto("#key", key+kb.Enter)
	b.typeInto("#block-item", "x"+long[:60]+kb.Enter)
	b.counts("#blocked li", 1)
	fits(".plot g")
	b.goTo("#/trends?category=" + strings.Repeat("w", 64))
	fits(".empty")
	b.goTo("#/timeline?user=" + long)
	b.click(".profile summary")
	b.click(".following summary")
	b.counts("#following li", 1)
	fits(".tweet")
	b.goTo("#/timeline?user=" + long + "&of=w" + long)
	fits(".empty")
	b.goTo("#/health")
	fits(".tile .sparkline")
}

func TestThePolicyRefusesMarkupFromStrings(t *testing.T) {
	b := openBrowser(t, startSite(t, "").url)
	b.counts(".empty", 1)
	b.violates.Store(true)
	b.until(`(() => { try { $('main').innerHTML = '<i></i>' } catch (e) { return e.name } })()`, "TypeError")
}

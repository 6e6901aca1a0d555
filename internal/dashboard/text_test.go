package dashboard_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

func TestLinksTagsAndMentionsComeWhole(t *testing.T) {
	long(t)
	const (
		game    = "https://example.org/wiki/Go_(game)"
		station = "https://example.org/wiki/Köln_Hbf"
		text    = "🦦🇧🇩 #col·legi (" + game + ") 🎉#ハリー・ポッター " + station + ". @nobody @heron!"
	)
	s := startSite(t, nil)
	s.follow("otter", "heron")
	s.tweet("otter", text)
	b := openBrowser(t, s.url+"/#/timeline?user=otter")
	b.sees(texts, text)
	b.sees(".text a", "#col·legi", game, "#ハリー・ポッター", station, "@heron")
	b.until(`$$('.text a[target]').map((a) => decodeURI(a.href))`, []string{game, station})
	b.click(".text a:last-child")
	b.sees(".profile .follow", "Unfollow")
}

func TestPeoplesTextStaysText(t *testing.T) {
	t.Parallel()
	const (
		markup = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script> javascript:void(0)`
		user   = `<b>a/b?c#d&e=%41</b>`
		arabic = "صباح الخير يا Go!"
	)
	s := startSite(t, nil)
	s.oldTweet(user, arabic, time.Hour)
	s.send("POST", "/v1/tweets", object{"user_id": user, "text": markup, "media": []object{{"url": "https://example.com/a.png", "type": "image", "alt": markup}}})
	s.count("page", markup, 1, 0)

	b := openBrowser(t, s.url+"/#/timeline?user="+url.QueryEscape(user))
	b.sees(texts, markup, arabic)
	b.sees(".tweet .user", user, user)
	b.until(`$$('.text').map((e) => getComputedStyle(e).direction)`, []string{"ltr", "rtl"})
	b.until(`$$('.text a, .media a').map((a) => [a.href, a.textContent])`, [][]string{{"https://example.com/a.png", markup}})
	b.until(`$$('main img, main script, main b').length`, 0)

	// In a URL, this id would name the viewer.
	b.typeInto("#add-following", ".."+kb.Enter)
	b.sees("#toast", "A browser cannot name “..” in a URL.")

	b.goTo("#/trends?category=page")
	b.sees(names+", .detail h2", markup, markup)
	b.click("#block")
	b.sees("#blocked li", markup)
	b.until(`[$$('main img, main script, #toast img').length, document.title]`, []any{0, "Trends · Trendline"})

	b.violates.Store(true)
	b.until(`(() => { try { $('main').innerHTML = '<i></i>' } catch (e) { return e.name } })()`, "TypeError")
}

func TestProfilesStoriesAndLinksStayText(t *testing.T) {
	long(t)
	const (
		markup = "<i>Hugo</i>"
		script = "javascript:void(0)"
	)
	s := startSite(t, nil)
	s.send("PATCH", "/v1/users/heron", object{"name": markup, "metadata": object{"bio": markup}})
	s.answer("/v1/stories", 200, `{"stories": [{"title": "`+markup+`", "terms": ["`+script+`"], "users": 3, "started_at": "2026-03-19T17:05:00Z", "tweets": []}]}`)
	s.answer("/v1/topk", 200, `{"start": "2026-03-19T17:05:00Z", "end": "2026-03-19T18:05:00Z",
		"items": [{"rank": 1, "item": "`+script+`", "key": "`+script+`", "approx_count": 1, "max_count": 1, "score": 1}]}`)

	b := openBrowser(t, s.url+"/#/timeline?user=otter&of=heron")
	b.sees(".profile .user, .bio", markup, markup)
	b.goTo("#/trends")
	b.sees(".story h3, .story a, #links a", markup, script, script)
	b.until(`$$('a').filter((a) => a.protocol === 'javascript:').length`, 0)
}

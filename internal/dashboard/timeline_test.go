package dashboard_test

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

const texts = ".tweet .text"

func TestPostFollowRetweetAndSearch(t *testing.T) {
	t.Parallel()
	s := startSite(t, nil)
	s.oldTweet("heron", "Standing still #Pond", time.Hour)
	b := openBrowser(t, s.url+"/#/timeline", 422)
	b.sees(".empty h2", "This timeline is empty")

	b.click("#switch")
	b.typeInto("#view-as", "otter"+kb.Enter)
	b.sees("#viewer", "otter")
	b.typeInto("#compose", "  "+kb.Tab+kb.Enter)
	b.sees(".composer .error", "Write something first.")
	b.typeInto("#compose", "Found a pebble"+kb.Tab+kb.Enter)
	b.sees(texts, "Found a pebble")
	b.until(`$('#compose').value`, "")

	b.typeInto("#add-following", "otter"+kb.Enter)
	b.sees("#toast", "Users cannot follow themselves.")
	b.typeInto("#add-following", "heron "+kb.Enter)
	b.sees(texts, "Found a pebble", "Standing still #Pond")
	b.sees(".account dd", "1", "1", "0")

	b.typeInto(".tweet:last-child .retweet", kb.Enter)
	b.sees(`.retweet[aria-pressed="true"]`, "Retweet 1")

	b.click(".text a")
	b.until(`$('#search').value`, "#Pond")
	b.sees(texts, "Standing still #Pond")
	b.typeInto("#search", "-walrus"+kb.Enter)
	b.until(`$('.feed .banner span').textContent.startsWith('The search needs a term')`, true)
	b.typeInto("#search", "walrus"+kb.Enter)
	b.sees(".empty h2", "No tweet matches")
	b.focusIsOn("#search")

	b.stopPolling()
	s.tweet("egret", "A walrus!")
	s.sync()
	b.press(kb.Enter)
	b.sees(texts, "A walrus!")
}

func TestLikesThreadsAndEdits(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.follow("otter", "heron")
	s.oldTweet("heron", "Standing still", time.Hour)
	b := openBrowser(t, s.url+"/#/timeline?user=otter")
	b.click(".like")
	b.sees(`.like[aria-pressed="true"]`, "Like 1")
	b.click(".react")
	b.click(".emoji button")
	b.sees(`.reactions [aria-pressed="true"]`, "🔥 1")
	b.click(".bookmark")
	b.counts(`.bookmark[aria-pressed="true"]`, 1)
	b.click("#tab-bookmarks")
	b.sees("h1", "Bookmarks")

	b.click(".reply")
	b.sees(".ancestry .text", "Standing still")
	b.typeInto("#compose", "For how log?"+kb.Tab+kb.Enter)
	b.click(".edit")
	b.typeInto("#edit", "For how long?")
	b.click(".confirm")
	b.sees(texts+", .edited", "Standing still", "edited", "For how long?")
	b.click(".ancestry .quote")
	b.typeInto("#quote", "Look"+kb.Tab+kb.Enter)
	b.sees(".ancestry .quote", "Quote 1")

	b.click("#tab-own")
	b.sees(".in-thread", "Replying to heron: Standing still")

	b.goTo("#/timeline?user=heron&view=notifications")
	b.sees(".act", "otter quoted your tweet", "otter replied to you", "otter liked your tweet", "otter followed you")
	b.sees("#unread", "4")
	b.click("#mark-read")
	b.counts(".unread", 0)
	b.until(`$('#unread').textContent`, "")
}

func TestProtectedAccountsGroupsAndLists(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.oldTweet("heron", "Standing still", time.Hour)
	heron := openBrowser(t, s.url+"/#/timeline?user=heron&of=heron", 404)
	heron.click("#edit-profile")
	heron.click("#protect")
	heron.typeInto("#name", "Hugo"+kb.Enter)
	heron.counts(".profile .protected", 1)

	otter := heron.openTab(s.url + "/#/timeline?user=otter&of=heron")
	otter.sees(".standing", "This account is protected. Only its followers see its tweets.")
	otter.sees(".empty h2", "No tweets to show")
	otter.click(".profile .follow")
	otter.sees(".profile .follow", "Withdraw request")
	heron.click(".requests .accept")
	otter.sees(texts, "Standing still")

	heron.typeInto("#add-groups", "waders"+kb.Enter)
	heron.click("#membership")
	heron.sees(".group .hint", "Public · 1 member · 0 tweets · You own it")
	otter.typeInto("#add-groups", "waders"+kb.Enter)
	otter.click("#membership")
	otter.typeInto("#compose", "Hello"+kb.Tab+kb.Enter)
	heron.sees(texts, "Hello")

	otter.typeInto("#add-lists", "Birds"+kb.Enter)
	otter.typeInto("#add-member", "heron"+kb.Enter)
	otter.sees(texts, "Standing still")
}

func TestDeletingByKeyboardKeepsTheFocusInTheList(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.oldTweet("otter", "older", 2*time.Hour)
	s.oldTweet("otter", "newer", time.Hour)
	b := openBrowser(t, s.url+"/#/timeline?user=otter")
	b.typeInto(".remove", kb.Enter)
	b.focusIsOn(".cancel")
	b.press(kb.Tab + kb.Enter)
	b.sees(texts, "older")
	b.focusIsOn(".tweet")
}

func TestAnAuthorBeyondTheFirstPageCanBeUnfollowed(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	for i := range 51 {
		s.follow("otter", fmt.Sprint("bird", i))
	}
	var all struct{ Users []string }
	if err := s.api.Get(t.Context(), "/v1/users/otter/following", url.Values{"limit": {"51"}}, &all); err != nil {
		t.Fatal(err)
	}
	b := openBrowser(t, s.url+"/#/timeline?user=otter&of="+all.Users[50])
	b.counts("#following li", 50)
	b.sees(".profile .follow", "Unfollow")
	b.typeInto(".profile .follow", kb.Enter)
	b.sees(".account dd", "0", "50", "0")
	b.sees(".profile .follow", "Follow")
	b.focusIsOn(".profile .follow")
}

func TestReadingFurtherDownIsNotDisturbed(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.follow("otter", "heron")
	for i := range 25 {
		s.oldTweet("heron", fmt.Sprint("old ", i), time.Duration(i+1)*time.Hour)
	}
	b := openBrowser(t, s.url+"/#/timeline?user=otter")
	b.counts(".tweet", 20)
	b.click(".more")
	b.counts(".tweet", 25)
	b.counts(".more", 0)

	b.until(`(scrollTo(0, 1500), scrollY)`, 1500)
	s.tweet("heron", "new")
	b.sees(".news", "1 new tweet")

	// The oldest tweet is over a day old, so its retweet joins the home, but is no news to the reader who made it.
	b.click(".tweet:last-child .retweet")
	b.counts(`.retweet[aria-pressed="true"]`, 1)
	b.sees(".news", "1 new tweet")
	b.counts(".tweet", 25)
	b.click(".news")
	b.sees(".via, .tweet:nth-child(-n + 2) .text", "You retweeted", "old 24", "new")
}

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

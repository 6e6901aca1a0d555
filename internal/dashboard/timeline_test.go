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
	heron.typeInto("#membership", kb.Enter)
	heron.sees(".group .hint", "Public · 1 member · 0 tweets · You own it")
	heron.focusIsOn(".group, .group *:not(button)")
	otter.typeInto("#add-groups", "waders"+kb.Enter)
	otter.click("#membership")
	otter.typeInto("#compose", "Hello"+kb.Tab+kb.Enter)
	heron.sees(texts, "Hello")

	otter.typeInto("#add-lists", "Birds"+kb.Enter)
	otter.typeInto("#add-member", "heron"+kb.Enter)
	otter.sees(texts, "Standing still")

	otter.click("#members a")
	otter.counts(".profile .figures", 1)
	otter.click(".profile .block")
	otter.click(".confirm")
	otter.sees(".standing", "You block this account.")
	otter.counts(".profile .figures", 0)
}

func TestAPrivateGroupIsForItsMembersAndAsksBeforeOneLeaves(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.send("PUT", "/v1/groups/den", object{"owner": "heron", "private": true})
	s.send("PUT", "/v1/groups/den/members/otter", nil)
	s.send("POST", "/v1/tweets", object{"user_id": "heron", "text": "Hush", "group": "den"})
	b := openBrowser(t, s.url+"/#/timeline?user=otter&group=den", 404)
	b.sees(texts, "Hush")
	b.goTo("#/timeline?user=egret&group=den")
	b.sees(".empty h2", "No tweets here yet")
	b.until(`document.body.textContent.includes('Hush')`, false)

	b.goTo("#/timeline?user=otter&group=den")
	b.sees(texts, "Hush")
	b.click("#membership")
	b.sees("dialog h2", "Leave this group?")
	b.wrote()
	b.click(".confirm")
	b.sees(".empty h2", "No tweets here yet")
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

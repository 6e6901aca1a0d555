package dashboard_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

const names = "tbody .name"

func TestTrendsFromEmptyToLive(t *testing.T) {
	t.Parallel()
	s := startSite(t, nil)
	b := openBrowser(t, s.url)
	b.sees(".empty h2", "Nothing was counted in the last hour")
	b.sees(".empty pre:first-of-type", "trendline demo --url "+s.url)

	s.count("hashtag", "Moss", 1200, 0)
	s.count("hashtag", "Pond", 30, 40*time.Minute)
	s.count("video", "v1", 7, 0)
	b.sees(names, "#Moss", "#Pond")
	b.sees("tbody .total", "1,200", "30")
	b.counts("tbody .sparkline .line", 2)
	b.counts(".empty", 0)

	s.count("hashtag", "Pond", 2000, 0)
	b.sees(names, "#Pond", "#Moss")

	b.click("tbody tr:nth-child(2) button")
	b.sees(".detail h2", "#Moss")
	b.until(`$('.readout').textContent.split(' at ')[0]`, "Peak 1,200")

	b.click("#block")
	b.sees(names, "#Pond")
	b.sees("#blocked li", "#moss")
	b.click("#blocked button")
	b.sees(names, "#Pond", "#Moss")

	b.click(`input[value="15m"]`)
	b.sees("tbody .total", "2,000", "1,200")
	b.click(`input[value="rising"]`)
	b.sees(".meaning", "Far busier than usual in the last 15 minutes.")
	b.click(`input[value="decay"]`)
	b.sees(".detail h2", "#Moss")
	b.choose("#category", "video")
	b.sees(names, "v1")
	b.until(`location.hash`, "#/trends?category=video&window=15m&by=decay&k=10")
}

func TestRankChangesComeFromTheEarlierList(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.count("bird", "heron", 50, 3*time.Hour)
	s.count("bird", "egret", 40, 3*time.Hour)
	s.count("bird", "egret", 40, 0)
	s.count("bird", "raven", 10, 0)
	// The earlier list is read once a minute, so the old counts must be in first.
	s.sync()

	b := openBrowser(t, s.url+"/#/trends?category=bird&window=6h")
	b.sees(names, "egret", "heron", "raven")
	b.until(visible(".move")+`.map((e) => e.ariaLabel)`, []string{"up 1", "down 1", "new"})
}

func TestTrendsSayHowFarToTrustThem(t *testing.T) {
	long(t)
	const list = `{"category": "hashtag", "exact": false, "start": "2026-03-19T17:05:00Z", "end": "2026-03-19T18:05:00Z",
		"max_unlisted": 25, "items": [{"rank": 1, "item": "#Eid", "key": "eid", "approx_count": 300, "max_count": 400, "score": 300}]%s}`
	s := startSite(t, nil)
	s.answer("/v1/topk", 200, fmt.Sprintf(list, ""))
	b := openBrowser(t, s.url)
	b.sees(".detail .figures > :first-child dd", "300–400")
	b.sees(".legend :first-child", "Each true count lies in its striped range. No unlisted item is above 25.")
	b.until(`Math.round(100 * $('.range .unsure').offsetWidth / $('.range').offsetWidth / 5) * 5`, 25)
	b.counts("tbody .sparkline", 1)

	// The selected item's history is read again after 4 s, but only if its count has changed.
	b.run(`(performance.now = () => 1e9, 0)`)
	s.answer("/v1/topk", 200, fmt.Sprintf(list, `, "rebuilding": true`))
	b.sees(".ranking .banner strong", "Counts are being rebuilt.")
	s.answer("/v1/topk", 200, fmt.Sprintf(list, ""))
	b.counts(".banner", 0)
	if n := s.timesAsked("/v1/history"); n != 1 {
		t.Errorf("an unchanged item's history was read %d times", n)
	}

	s.answer("/v1/topk", 200, fmt.Sprintf(list, `, "stale": true`))
	b.sees(".ranking .banner strong", "This list is stale.")
	b.sees(".legend :first-child", "These counts may be out of date.")
	b.says("Delayed")

	s.answer("/v1/topk", 503, `{"detail": "Redis is down"}`)
	b.sees(".ranking .banner p", "Trends cannot be read. Redis is down. Trying again.")
	b.sees(names, "#Eid")
	s.restore("/v1/topk")
	b.counts(".empty", 1)
	b.counts(".banner", 0)
}

func TestTrendsByKeyboardAlone(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.count("hashtag", "First", 20, 0)
	s.count("hashtag", "Second", 10, 0)
	b := openBrowser(t, s.url)
	b.sees(names, "#First", "#Second")

	// The first stop is the button that skips the masthead, and the next is the window.
	b.press(kb.Tab + kb.Enter + kb.Tab + kb.ArrowRight)
	b.sees(".meaning", "Counted most often in the last 6 hours.")
	b.sees(".detail h2", "#First")
	b.press(kb.Tab)
	b.focusIsOn("#category")
	b.press(kb.Tab + kb.Tab + kb.Tab + kb.Tab + kb.Enter)
	b.sees(".detail h2", "#Second")

	// The focus stays with its item when the ranks change under it.
	s.count("hashtag", "Second", 100, 0)
	b.sees(names, "#Second", "#First")
	b.focusIsOn("tbody tr:first-child button")

	b.until(`$$('.plot g').length > 1`, true)
	b.press(kb.Tab + kb.Tab + kb.Home + kb.ArrowRight)
	b.until(`document.activeElement.ariaValueNow`, "1")
	b.press(kb.Tab + kb.Tab + kb.Enter)
	b.sees(names, "#First")
}

func TestARetweetedItemIsShownAsItsTweet(t *testing.T) {
	long(t)
	const name = "Hugo: Standing still"
	s := startSite(t, nil)
	s.send("PATCH", "/v1/users/heron", object{"name": "Hugo"})
	s.send("POST", "/v1/tweets/"+s.oldTweet("heron", "Standing still", time.Minute)+"/retweets", object{"user_id": "otter"})
	b := openBrowser(t, s.url+"/#/trends?category=retweet")
	b.sees(names, name)
	b.sees(".detail .user, .detail h2", "Hugo", "Standing still")
	b.click("#block")
	b.sees("#blocked li", name)
	b.click(".detail .actions a")
	b.sees(".ancestry .text", "Standing still")
}

func TestTrendsStopShowingATweetThatIsNotPublic(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	id := s.oldTweet("heron", "Standing still", time.Minute)
	s.send("PUT", "/v1/users/otter/likes/"+id, nil)
	b := openBrowser(t, s.url+"/#/trends?category=tweet:like")
	b.sees(".detail h2", "Standing still")
	s.send("PATCH", "/v1/users/heron", object{"protected": true})
	b.sees(".detail h2", "A tweet that is deleted or hidden ("+id+")")
}

func TestTrendsAreNotLiveWithoutTheirHistories(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.count("hashtag", "Moss", 2, 0)
	s.drop("/v1/history")
	b := openBrowser(t, s.url)
	b.sees(".legend :last-child", "Histories and arrows may be out of date.")
	b.says("Delayed")
	s.restore("/v1/history")
	b.sees(".legend :last-child", "Arrows compare with 5 minutes ago.")
	b.says("Live")
}

func TestAScopeWithNothingRisingIsNotCalledEmpty(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.send("PUT", "/v1/categories/video", object{"scopes": [][]string{{"country"}}})
	b := openBrowser(t, s.url+"/#/trends?category=video&by=rising&scope=country%3DDE")
	b.sees(".empty h2", "Nothing in this scope ranks by Rising")
	b.click(`input[value="count"]`)
	b.sees(".empty h2", "Nothing was counted in this scope")
}

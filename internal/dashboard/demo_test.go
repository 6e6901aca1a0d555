package dashboard_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/trendline/trendline/internal/cli/demo"
	"github.com/trendline/trendline/internal/testserver"
)

func TestTheDemoFillsEveryView(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	_, err := demo.New(s.api, 1, time.Now).Fill(t.Context(), 3*time.Hour)
	testserver.Must(t, err)
	s.sync()
	b := openBrowser(t, s.url)
	has := func(selectors ...string) {
		t.Helper()
		for _, selector := range selectors {
			b.until(visible(selector)+`.length > 0`, true)
		}
	}
	lists := func(name string, want bool) {
		t.Helper()
		b.until(fmt.Sprintf(`[%s.length, %[1]s.some((e) => e.textContent === %q)]`, visible(names), name), []any{10, want})
	}

	has(".story .sample", ".story .chips a", "#liked .sample", "#links a")
	lists("#FreeAcorns", true)
	b.click(`input[value="users"]`)
	lists("#FreeAcorns", false)
	b.click(`input[value="count"]`)
	lists("#FreeAcorns", true)
	b.click(`.scopes [value="country=DE"]`)
	lists("#FreeAcorns", false)
	lists("#Frühstück", true)
	b.choose("#category", "product")
	b.typeInto(`.scopes [name="department"]`, "food"+kb.Enter)
	b.sees(names, "acorn-crate", "bark-biscuits")

	b.click(".story .sample")
	has(".ancestry .tweet")
	b.click("#tab-home")
	has(".tweet .quoted", ".tweet .protected", ".edited", ".audience", ".in-thread", ".reactions .pill", ".suggestions li", "#groups a", "#lists a", "#tags a")
	b.click("#tab-for-you")
	has(".reason")
	b.click("#tab-notifications")
	for _, kind := range []string{"like", "retweet", "follow", "reply", "quote", "mention"} {
		has(`.notification[data-type="` + kind + `"]`)
	}
	b.click("#tab-bookmarks")
	b.counts(".tweet", 1)
	b.goTo("#/timeline?user=demo_hermit")
	b.counts(".requests li", 2)
}

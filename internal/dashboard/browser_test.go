package dashboard_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/trendline/trendline/internal/testserver"
)

// A browser is a tab of real Chromium. Its methods wait for the page, so a slow
// machine does not upset them. Any exception, policy violation or unforeseen
// refusal fails the test.
type browser struct {
	t        *testing.T
	ctx      context.Context
	refusals []int
	// violates is set by a test that breaks the policy on purpose.
	violates atomic.Bool
}

// openBrowser opens url. The server may answer with the statuses in refusals.
func openBrowser(t *testing.T, url string, refusals ...int) *browser {
	t.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(testserver.Program(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.WindowSize(1280, 900),
		chromedp.WSURLReadTimeout(3*time.Minute),
	)
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopBrowser)
	return (&browser{t: t, ctx: allocator, refusals: refusals}).openTab(url)
}

// openTab opens url in another tab of the same browser.
func (b *browser) openTab(url string) *browser {
	t, refusals := b.t, b.refusals
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	tab := &browser{t: t, ctx: ctx, refusals: refusals}

	var watcher sync.WaitGroup
	messages := chromedp.Console(ctx)
	watcher.Go(func() {
		for m, err := range messages {
			if err == nil && !tab.violates.Load() && isComplaint(m, refusals) {
				t.Errorf("the browser complained: %s (%s)", m.Text, m.URL)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		watcher.Wait()
	})

	tab.do(chromedp.Navigate(url))
	return tab
}

func isComplaint(m chromedp.ConsoleMessage, refusals []int) bool {
	if m.Source == "network" && strings.Contains(m.URL, "/v1/") {
		// A busy server may answer 503, and the pages ask again.
		foreseen := func(status int) bool { return strings.Contains(m.Text, fmt.Sprint("status of ", status)) }
		return strings.Contains(m.Text, "status of ") && !foreseen(503) && !slices.ContainsFunc(refusals, foreseen)
	}
	return m.IsException() || m.Type == "error"
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// evaluate returns as JSON what a script gives, in which $ and $$ find elements.
func (b *browser) evaluate(script string) (string, error) {
	const prelude = `const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];`
	return chromedp.Run(b.ctx, chromedp.Evaluate[string](`{`+prelude+`JSON.stringify((`+script+`) ?? null)}`))
}

// run runs a script once.
func (b *browser) run(script string) {
	b.t.Helper()
	_, err := b.evaluate(script)
	testserver.Must(b.t, err)
}

// until waits for a script to give want. Meanwhile it cuts short the pauses between the page's reads.
func (b *browser) until(script string, want any) {
	b.t.Helper()
	var wanted strings.Builder
	encoder := json.NewEncoder(&wanted)
	encoder.SetEscapeHTML(false)
	testserver.Must(b.t, encoder.Encode(want))
	tries := 0
	testserver.Eventually(b.t, func() error {
		if tries++; tries%20 == 0 {
			_, _ = b.evaluate(`window.probe?.endPauses()`) // It fails while the page is loading.
		}
		got, err := b.evaluate(script)
		if err == nil && got+"\n" != wanted.String() {
			return fmt.Errorf("%s gives %s, want %s", script, got, &wanted)
		}
		return err
	})
}

// stopPolling waits until the page is live. From then on only the stream and the reader's own actions make it read.
func (b *browser) stopPolling() {
	b.t.Helper()
	b.says("Live")
	b.run(`probe.polling = false`)
}

// says waits for the word in the masthead.
func (b *browser) says(state string) {
	b.t.Helper()
	b.sees("#connection", state)
}

// wrote checks the writes that the page has sent since the last check, with ID in place of a tweet's id.
func (b *browser) wrote(writes ...string) {
	b.t.Helper()
	b.until(`probe.writes`, append([]string{}, writes...))
	b.run(`probe.writes = []`)
}

func visible(selector string) string {
	return fmt.Sprintf(`$$(%q).filter((e) => e.checkVisibility() && !e.closest('[inert]'))`, selector)
}

// sees waits until the visible elements that match hold just these texts.
func (b *browser) sees(selector string, texts ...string) {
	b.t.Helper()
	b.until(visible(selector)+`.map((e) => e.textContent)`, append([]string{}, texts...))
}

// counts waits until n visible elements match.
func (b *browser) counts(selector string, n int) {
	b.t.Helper()
	b.until(visible(selector)+`.length`, n)
}

// click waits for a visible element that matches, and clicks the first.
func (b *browser) click(selector string) {
	b.t.Helper()
	b.until(visible(selector)+`.some((e) => (e.click(), true))`, true)
}

// aim moves the mouse onto the first element that matches, and returns a function that clicks
// whatever is then at that place, as the nth click of a series.
func (b *browser) aim(selector string) (click func(nth int)) {
	b.t.Helper()
	b.says("Live")
	b.until(visible(selector)+`.length > 0`, true)
	middle, err := b.evaluate(visible(selector) + `.slice(0, 1).map((e) => (e.scrollIntoView({block: 'nearest'}), e.getBoundingClientRect()))
		.map(({x, y, width, height}) => ({x: x + width / 2, y: y + height / 2}))[0]`)
	testserver.Must(b.t, err)
	var at struct{ X, Y float64 }
	testserver.Must(b.t, json.Unmarshal([]byte(middle), &at))
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, 1, 1), chromedp.MouseEvent(chromedp.MouseMoved, at.X, at.Y))
	return func(nth int) {
		b.t.Helper()
		b.do(chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(nth)))
	}
}

// doubleClick clicks twice with the mouse. Between the clicks it waits for the page to answer
// the first, which is the worst case: the second then lands on whatever has taken the place.
func (b *browser) doubleClick(selector string, answered func()) {
	b.t.Helper()
	click := b.aim(selector)
	click(1)
	answered()
	click(2)
}

// typeInto focuses an element and presses keys.
func (b *browser) typeInto(selector, keys string) {
	b.t.Helper()
	b.until(visible(selector)+`.some((e) => (e.focus(), e.select?.(), true))`, true)
	b.press(keys)
}

// choose waits for a menu to have an option, and picks it.
func (b *browser) choose(menu, value string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`$$('%s option[value=%q]').some((o) => (o.selected = true, o.parentNode.dispatchEvent(new Event('change'))))`, menu, value), true)
}

func (b *browser) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// focusIsOn waits until the keyboard's focus is on an element that matches.
func (b *browser) focusIsOn(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`document.activeElement.matches(%q) || document.activeElement.outerHTML.slice(0, 200)`, selector), true)
}

func (b *browser) goTo(fragment string) {
	b.t.Helper()
	b.run(fmt.Sprintf(`location.hash = %q`, fragment))
}

// long marks a parallel test that -short leaves out.
func long(t *testing.T) {
	t.Helper()
	testserver.Long(t)
	t.Parallel()
}

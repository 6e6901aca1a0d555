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

// A browser is a tab of real Chromium. Its methods wait for the page and never
// aim at coordinates, so neither a slow machine nor a list that moves upsets
// them. Any exception, policy violation or unforeseen refusal fails the test.
type browser struct {
	t   *testing.T
	ctx context.Context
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
	ctx, closeTab := chromedp.NewContext(allocator)

	b := &browser{t: t, ctx: ctx}

	var watcher sync.WaitGroup
	messages := chromedp.Console(ctx)
	watcher.Go(func() {
		for m, err := range messages {
			if err == nil && !b.violates.Load() && isComplaint(m, refusals) {
				t.Errorf("the browser complained: %s (%s)", m.Text, m.URL)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		watcher.Wait()
	})

	b.do(chromedp.Navigate(url))
	return b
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

// until waits for a script, in which $ and $$ find elements, to give want.
func (b *browser) until(script string, want any) {
	b.t.Helper()
	const prelude = `const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];`
	var wanted strings.Builder
	encoder := json.NewEncoder(&wanted)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(want); err != nil {
		b.t.Fatal(err)
	}
	testserver.Eventually(b.t, func() error {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`{`+prelude+`JSON.stringify((`+script+`) ?? null)}`))
		if err == nil && got+"\n" != wanted.String() {
			return fmt.Errorf("%s gives %s, want %s", script, got, &wanted)
		}
		return err
	})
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

// typeInto focuses an element and presses keys.
func (b *browser) typeInto(selector, keys string) {
	b.t.Helper()
	b.until(visible(selector)+`.some((e) => (e.focus(), e.select?.(), true))`, true)
	b.press(keys)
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
	b.until(fmt.Sprintf(`(location.hash = %q, true)`, fragment), true)
}

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"nexus/internal/fixture/testvault"
)

type browser struct {
	server
	ctx context.Context
	// alarms counts dialogs, uncaught errors and requests that leave the server.
	alarms *atomic.Int32
}

func findChromium(t *testing.T) string {
	t.Helper()
	testvault.SkipUnlessThorough(t)
	for _, name := range []string{os.Getenv("NEXUS_TEST_BROWSER"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("NEXUS_TEST_BROWSER") != "" {
		t.Fatal("NEXUS_TEST_BROWSER names no program")
	}
	t.Skip("no Chromium on PATH; install it, or set NEXUS_TEST_BROWSER, to run the browser tests")
	return ""
}

func (s server) browse(chromium string) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium),
		chromedp.Env("HOME="+s.home),
		chromedp.WindowSize(1200, 900),
		chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	ctx, stopTimer := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, options...)
	ctx, _ = chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {}))
	s.Cleanup(func() {
		_ = chromedp.Cancel(ctx)
		stopProcess()
		stopTimer()
	})
	b := browser{s, ctx, &atomic.Int32{}}
	ok(s, chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *page.EventJavascriptDialogOpening, *runtime.EventExceptionThrown:
			b.alarms.Add(1)
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, s.base) && !strings.HasPrefix(e.Request.URL, "data:") {
				b.alarms.Add(1)
			}
		}
	}))
	b.run(chromedp.Navigate(s.link))
	return b
}

func (b browser) run(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ok(b, chromedp.Do(b.ctx, actions...))
}

// follow does something that loads another page, and waits for that page.
func (b browser) follow(action chromedp.Action[chromedp.Void]) {
	b.Helper()
	_, err := chromedp.RunResponse(b.ctx, action)
	ok(b, err)
}

func (b browser) value(script string) string {
	b.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	ok(b, err)
	return text
}

func (b browser) text(selector string) string {
	b.Helper()
	return b.value(`[...document.querySelectorAll("` + selector + `")].map(e => e.textContent).join("|")`)
}

func (b browser) open(path string) { b.run(chromedp.Navigate(b.base + path)) }

// press clicks what a selector finds, as if a moment had passed since the last click.
func (b browser) press(selector string) {
	b.Helper()
	b.value(`lastPress = null`)
	b.follow(chromedp.Click(chromedp.CSS(selector)))
}

func (b browser) fill(selector, text string) { b.run(chromedp.SendKeys(chromedp.CSS(selector), text)) }

func (b browser) middleOf(selector string) (x, y float64) {
	b.Helper()
	const script = `(r => (r.x + r.width / 2) + " " + (r.y + r.height / 2))
		(document.querySelector(%q).getBoundingClientRect())`
	_, err := fmt.Sscan(b.value(fmt.Sprintf(script, selector)), &x, &y)
	ok(b, err)
	return x, y
}

func (b browser) becomes(script, want string) {
	b.Helper()
	b.eventually(script+" is "+want, func() bool {
		got, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")")) // a page may be loading
		return got == want
	})
}

const hostile = `<img src=x onerror=alert(1)>`

const hostileNote = "---\n" +
	"title: '" + hostile + "'\n" +
	"type: '" + hostile + "'\n" +
	"tags: ['" + hostile + "']\n" +
	"sources: ['javascript://%0aalert(1)']\n" +
	"---\n" +
	"walrus <script>alert(1)</script> " + hostile + "\n\n" +
	"<iframe src=\"/file/raw/evil.html\"></iframe>\n\n" +
	"[a](javascript:alert(1)) [b](JaVa&#83;cript:alert(1)) <javascript:alert(1)> [c](data:text/html,x) " +
	"![d](http://tracker.invalid/x.png) ![e](//tracker.invalid/x.png)\n\n" +
	"![[evil.svg]] ![[evil.html]] ![[evil]] [[atlas|\"><script>alert(1)</script>]]\n\n" +
	"> [!x\" onclick=\"alert(1)] " + hostile + "\n\n" +
	"# \" onmouseover=\"alert(1)\n"

// Scripts that the browser runs.
const (
	canvasIsDrawnOn = `(c => c.getContext("2d").getImageData(0, 0, c.width, c.height).data.some(Boolean))
		(document.querySelector("canvas"))`
	activeElements = `[...document.querySelectorAll("main *")].filter(e =>
		e.matches("script:not([src^='/static/']), iframe, img:not([src^='/file/'])") ||
		e.getAttributeNames().some(a => a.startsWith("on")) ||
		e.protocol && !e.protocol.startsWith("http") && !e.matches(".crumb a, #nudges a[href^='obsidian://new?']")
	).map(e => e.outerHTML)`
)

func TestDashboardInABrowser(t *testing.T) {
	chromium := findChromium(t)
	t.Parallel()
	v := emptyFolder(t).with("NEXUS_NOW=2030-01-10T09:00:00Z")
	v.nexus("demo", ".")
	v.save("wiki/concepts/evil.md", hostileNote)
	v.save("raw/evil.svg", `<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"><script>alert(1)</script></svg>`)
	v.save("raw/evil.html", `<script>alert(1)</script>`)
	v.save("notes/a' onclick='alert(1) #&.md", "walrus [[atlas]]\n")
	v.nexus("sync", "-m", hostile)
	b := v.serve().browse(chromium)
	equal(t, b.value("location.search"), "")

	t.Log("search as you type, from the keyboard")
	b.follow(chromedp.KeyEvent("/"))
	b.run(chromedp.SendKeys(chromedp.CSS("#query"), "hiking map with no signal"))
	b.eventually("the results are in", func() bool { return strings.HasSuffix(b.value("location.search"), "signal") })
	b.run(chromedp.KeyEvent(kb.ArrowDown))
	b.follow(chromedp.KeyEvent(kb.Enter))
	equal(t, b.value("location.pathname"), "/page/wiki/projects/atlas.md")

	t.Log("a page")
	equal(t, b.text(".callout-title"), "The goal")
	has(t, b.text(".embed"), "ships raster tiles", "!far smaller")
	has(t, b.text(".backlinks"), "Offline first")
	has(t, b.text("main"), "Field test notes", "Shrink the regions")
	b.follow(chromedp.Click(chromedp.CSS(`.note a[href*="offline-first"]`)))
	equal(t, b.text("h1"), "Offline first")

	t.Log("the graph")
	b.run(chromedp.Navigate(b.base+"/graph"), chromedp.WaitReady(chromedp.CSS("canvas[data-drawn]")))
	has(t, b.text("#legend"), "project", "concept")
	equal(t, b.value(canvasIsDrawnOn), "true")
	b.follow(chromedp.SendKeys(chromedp.CSS("#find"), "paper"+kb.Enter))
	equal(t, b.text("h1"), "Paper fallback")

	t.Log("approving a proposal")
	b.run(chromedp.Navigate(b.base))
	has(t, b.text(".proposal .added"), "the map costs 5%")
	b.follow(chromedp.Click(chromedp.CSS(".approve")))
	equal(t, b.text(".proposal"), "")
	has(t, v.read("wiki/concepts/battery-budget.md"), "the map costs 5%")
	has(t, v.read("log.md"), "approved by `owner`")

	t.Log("hostile notes")
	for _, path := range []string{
		"/", "/activity", "/health", "/graph", "/search?q=walrus",
		"/page/wiki/projects/atlas.md", "/page/raw/evil.svg", "/page/wiki/concepts/evil.md",
	} {
		b.run(chromedp.Navigate(b.base + path))
		equal(t, b.value(activeElements), "")
	}
	has(t, b.text(".note"), "<script>", hostile)
	for _, name := range []string{"evil.svg", "evil.html"} {
		_, header, _ := b.request("GET", "/file/raw/"+name)
		has(t, header.Get("Content-Disposition")+header.Get("Content-Security-Policy"), "attachment", "sandbox")
	}
	equal(t, b.alarms.Load(), 0)
}

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	pointer "github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// These are the owner's jobs, each done in one browser on the demo.

func decideSafely(t *testing.T, b browser) {
	for _, name := range []string{"a", "b", "c"} {
		b.as("codex").id("edit", "notes/"+name, "--append", "Proposed", "--propose")
	}
	b.open("/")
	waiting := func() string { return b.value(`document.querySelectorAll(".proposal").length`) }
	b.fill(".proposal [name=reason]", "Looks good"+kb.Enter)
	b.press(".approve") // which Enter would have come before
	has(t, b.text(".outcome"), "Approved", "battery figure", "Undo")
	has(t, b.read("log.md"), "Looks good", "!reject")

	x, y := b.middleOf(".approve")
	b.value(`lastPress = null`)
	b.follow(chromedp.MouseClickXY(x, y))
	equal(t, b.value(fmt.Sprintf(`document.elementFromPoint(%v, %v).textContent`, x, y)), "Approve")
	b.run(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	equal(t, b.value("isSending"), "false")
	equal(t, waiting(), "2")

	b.press(".outcome .undo")
	equal(t, waiting(), "3")
	b.save("notes/c.md", "Changed since\n")
	b.open("/")
	has(t, b.text(".stale"), "notes/c.md has changed")
	equal(t, b.value(`document.querySelector(".stale .approve").disabled`), "true")
	b.open("/activity?by=owner")
	has(t, b.text(".entries"), "claude-code", "approved by owner")
}

const spotIsInView = `(r => r.top >= 0 && r.bottom <= innerHeight && scrollY > 500)
	(document.querySelector("mark#spot").getBoundingClientRect())`

func goToTheSpot(t *testing.T, b browser) {
	b.open("/page/notes/long.md")
	equal(t, b.text("annotation"), `a*b*c \frac12`)
	equal(t, b.value(`(f => f.firstChild.getBoundingClientRect().bottom <= f.lastChild.getBoundingClientRect().top)
		(document.querySelector("mfrac"))`), "true")
	has(t, b.text(".note"), "rating", "!unseen", "!block ^deep")
	equal(t, b.value(`document.querySelector("details.callout").open`), "false")
	for _, way := range [][3]string{
		{"/page/notes/long.md", `.note a[href*="deep"]`, "The block"},
		{"/page/notes/long.md", `.note a[href*="Second"]`, "Notes"},
		{"/search?q=narwh", ".result", "narwhal"},
		{"/health", `#broken-link a[href*="long.md"]`, "See nowhere"},
	} {
		b.open(way[0])
		b.press(way[1])
		b.becomes(spotIsInView, "true")
		equal(t, b.text("#spot"), way[2])
	}
}

func readAsInObsidian(t *testing.T, b browser) {
	b.save("raw/dot.svg", `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>`)
	b.save("notes/inner.md", "In[^1]\n\n[^1]: Theirs\n")
	b.save("notes/Q&A.md", "==Bright== a[^1] b^[Inline] [[inner#Gone]] [self](Q&amp;A.md)\n\n![[inner]]\n\n"+
		"[![d|40](dot.svg)](inner.md)\n\n- [x] done\n- [-] dropped\n\n[^1]: Ours\n")
	b.open("/page/notes/Q&A.md")
	equal(t, b.text(".highlight"), "Bright")
	equal(t, b.text("a.broken"), "inner > Gone")
	equal(t, b.value(`[...document.querySelectorAll(".footnote a")]
		.map(a => document.querySelector(a.hash).textContent.match(/\w+/))`), "Ours,Inline,Theirs")
	equal(t, b.value(`document.querySelector(".note a img").width`), "40")
	equal(t, b.value(`document.querySelectorAll(".note :checked").length`), "1")
	has(t, b.value(`document.querySelector(".crumb a").href`), "obsidian://open?", "file=notes%2FQ%26A.md")
	b.press(`.note a[href*="A.md"]`)
	equal(t, b.text("h1"), "Q&A")
}

func goOnToTheRest(t *testing.T, b browser) {
	count := func(selector string) string { return b.value(`document.querySelectorAll("` + selector + `").length`) }
	for i := range 40 {
		b.save(fmt.Sprintf("wiki/concepts/lone-%d.md", i), "An axolotl\n")
	}
	b.open("/search?q=axol")
	b.press(".more a")
	equal(t, count(".result mark"), "30")
	b.open("/graph")
	has(t, b.text("#orphans .more"), "30 of ")
	b.press("#orphans .more a")
	has(t, b.text("#orphans"), "lone-39", "!are shown")

	b.as("owner").nexus("mv", "offline-first", "local-first")
	b.open("/activity")
	b.follow(chromedp.SendKeys(chromedp.CSS("[name=page]"), "local-first"+kb.Enter))
	has(t, b.text(".entries"), "local-first.md", "Compile the field test")
	b.open(b.value(`document.querySelector(".chart a:last-of-type").href.baseVal`))
	equal(t, b.text("main .label"), "Thursday, 10 January 2030")
}

func findInTheGraph(t *testing.T, b browser) {
	b.run(chromedp.Navigate(b.base+"/graph"), chromedp.WaitReady(chromedp.CSS("canvas[data-drawn]")))
	x, y := b.middleOf("canvas")
	touch := func(kind pointer.DispatchTouchEventType, offsets ...float64) {
		fingers := []*pointer.TouchPoint{}
		for i, offset := range offsets {
			fingers = append(fingers, &pointer.TouchPoint{X: x + offset, Y: y, ID: new(float64(i))})
		}
		_, err := chromedp.Call(b.ctx, pointer.DispatchTouchEvent,
			pointer.DispatchTouchEventParams{Type: kind, TouchPoints: fingers})
		ok(t, err)
	}
	touch("touchStart", -20, 20)
	touch("touchMove", -200, 200)
	touch("touchEnd")
	b.becomes(`document.querySelector("canvas").dataset.zoom > 5`, "true")

	b.fill("#find", "tiles")
	equal(t, b.text("#matches button"), "Tiles|Use raster tiles")
	b.run(chromedp.KeyEvent(kb.ArrowDown))
	b.becomes(`document.querySelector("#matches [aria-pressed=true]").textContent`, "Use raster tiles")
	b.value(`delete document.querySelector("canvas").dataset.drawn`)
	b.run(chromedp.Click(chromedp.CSS("#matches [aria-pressed=true]")),
		chromedp.WaitReady(chromedp.CSS("canvas[data-drawn]")))
	x, y = b.middleOf("canvas")
	touch("touchStart", 0)
	touch("touchEnd")
	b.becomes("location.pathname", "/page/wiki/projects/atlas/raster-tiles.md")
}

func actWhereOneLooks(t *testing.T, b browser) {
	b.open("/")
	b.press(".goals .box")
	has(t, b.text(".goals .done"), "Write the store listing")
	b.fill("#thought", "Try a/b maps")
	b.press(".capture button")
	has(t, b.nexus("search", "a/b maps"), "raw/")
	b.press(".objection .resolve")
	equal(t, b.text(".objection"), "")
	has(t, b.text("main"), "!objects to", "!proposes:")

	b.open("/team")
	b.fill("[name=text]", "Draw the icons")
	b.press(`[action="/task"] button`)
	b.press(`#triage button`)
	has(t, b.text("#cancelled"), "Draw the icons")
	b.press(`[action="/agent/codex/pause"] button`)
	has(t, b.read(".agents/codex.md"), "status: paused")
	has(t, b.text(".usage"), "codex", "$1.50")

	b.open("/memory")
	has(t, b.text(".replaced"), "zoom levels 8 to 15", "Zoom levels stop at 14")
	b.press(".standing .pin")
	has(t, b.text(".standing .active"), "pinned")
	b.press(".open .forget")
	has(t, b.text(".ended"), "Split regions along valleys")

	b.save(".agents/hermes.md", b.read(".agents/hermes.md")+"Be brief.\n")
	b.open("/health")
	b.press("#zone-violation li a")
	has(t, b.text(".note"), "Be brief.")
	equal(t, b.value(`document.querySelectorAll("mark#spot").length`), "1")
	b.open("/health")
	b.press("#zone-violation .accept")
	has(t, b.text("main"), "Accepted", "!zone-violation")

	ok(t, os.Remove(b.path(".agents/antigravity.md")))
	b.open("/health")
	b.press("#zone-violation li a")
	has(t, b.text("mark#spot"), "no longer in the vault")
}

func pasteCommands(t *testing.T, b browser) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs sh")
	}
	b.open("/")
	for command := range strings.SplitSeq(b.text(".command"), "|") {
		shell := b.command("sh", "-c", strings.Replace(command, "nexus", strconv.Quote(binary), 1))
		shell.Dir, shell.Env = b.home, append(shell.Env, "NEXUS_AGENT=", "NEXUS_VAULT=")
		if out, err := shell.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", command, err, out)
		}
	}
}

func useAPhoneInRussian(t *testing.T, b browser) {
	b.as("owner").nexus("edit", "SCHEMA.md", "--replace", "language: en", "--with", "language: ru")
	b.run(chromedp.EmulateViewport(390, 800))
	for _, path := range []string{"/", "/memory", "/activity", "/search?q=map", "/graph", "/health", "/team"} {
		b.open(path)
		equal(t, b.value(`document.documentElement.scrollWidth`), "390")
		equal(t, b.value(`[...document.querySelectorAll("nav a")].some(a => a.getBoundingClientRect().right > 390)`),
			"false")
		equal(t, b.value(`[...document.querySelectorAll("nav, h1, button, .tag, thead")]
			.filter(e => !e.closest(".note, h2 a") && !e.href &&
				/[a-z]{3}/.test(e.textContent)).map(e => e.textContent)`), "")
	}
}

func comeFromAnotherSite(t *testing.T, b browser) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<html><a href="%s">The dashboard</a>`, b.link)
	}))
	defer other.Close()
	_, err := chromedp.Call(b.ctx, network.ClearBrowserCookies, cdp.Empty{})
	ok(t, err)
	b.open("/")
	has(t, b.text("main"), "nexus token add owner")
	b.run(chromedp.Navigate(strings.Replace(other.URL, "127.0.0.1", "localhost", 1)), chromedp.Click(chromedp.CSS("a")))
	b.becomes(`document.querySelectorAll("nav a").length`, "7")
}

func TestTheOwnersJobsInABrowser(t *testing.T) {
	chromium := findChromium(t)
	t.Parallel()
	v := emptyFolder(t).with("NEXUS_NOW=2030-01-10T09:00:00Z")
	v.nexus("demo", ".")
	filler := strings.Repeat("More words.\n\n", 60)
	v.save("notes/long.md", "---\nrating: 7\n---\n[[#^deep]] [[#Second#Notes]] $a*b*c \\frac12$ %% unseen\n\n%%\n\n"+
		"# First\n## Notes\n"+filler+"The block ^deep\n\n# Second\n## Notes\n\n> [!tip]- Folded\n> A narwhal\n\n"+
		"See [[nowhere]]\n\n"+filler)
	for _, name := range []string{"a", "b", "c"} {
		v.save("notes/"+name+".md", "A note\n")
	}
	v.save("wiki/concepts/tiles.md", "# Tiles\n")
	v.save("ops/usage/2030-01/2030-01-09-a.jsonl",
		`{"agent":"codex","day":"2030-01-09","readings":{"3b1a707b311f0d":[10,3,7,0,1500000]}}`+"\n")
	v.nexus("sync")
	b := v.serve().browse(chromium)
	for _, job := range []func(*testing.T, browser){
		decideSafely, goToTheSpot, findInTheGraph, actWhereOneLooks, pasteCommands,
		readAsInObsidian, goOnToTheRest, useAPhoneInRussian,
	} {
		job(t, b)
	}
	equal(t, b.alarms.Load(), 0)
	comeFromAnotherSite(t, b)
}

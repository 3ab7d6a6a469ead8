package web_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/team/say"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
)

func linksIn(page, pattern string) (addresses []string) {
	for _, m := range regexp.MustCompile(pattern+`href="([^"]+)"`).FindAllStringSubmatch(page, -1) {
		addresses = append(addresses, html.UnescapeString(m[1]))
	}
	return addresses
}

func TestResultsGoOnPastTenAndEachLeadsToItsWord(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for i := range 12 {
		v.Save(fmt.Sprintf("n/%d #&.md", i),
			fmt.Sprintf("# [[n|Same]]\n\nA.\n\n# Same\n\n- %d batteries, walking FlashAttention optimization\n", i))
	}
	first := read(v, "/search?q=batt")
	expect.Text(t, first, `<mark>batteries</mark>`)
	results := linksIn(read(v, linksIn(first, `class="more"><a `)[0]), `id="result-\d+" `)
	expect.Equal(t, "results", len(results), 12)
	for _, result := range results {
		expect.Text(t, read(v, result), `id="spot">batteries</mark>`)
	}
	for _, halfTyped := range []string{"walkin", "optimizati", "FlashAtt", "batt+in:n"} {
		expect.Text(t, read(v, "/search?q="+halfTyped), `<mark>`)
	}
	expect.Text(t, read(v, "/search?q=bat+"), "No note matches")
	expect.Text(t, read(v, "/api/search?q=bat"), `"results":[]`)
}

func TestAnAnchorIsMarkedOrSaidToBeMissing(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("a.md", "# One\n## Notes\n# Two\n## Notes\n- x\n- y ^id\n")
	for anchor, want := range map[string]string{
		"Two%23Notes": `Two</h1>` + "\n" + `<h2 id="h-notes--3"><mark class="spot" id="spot">Notes`,
		"%5Eid":       `<li><mark class="spot" id="spot">y</mark>`,
		"Gone":        `id="spot">This page has no “Gone”`,
	} {
		expect.Text(t, read(v, "/page/a.md?at="+anchor), want, "obsidian://open?vault=")
	}
}

func TestHistoryFollowsAPageThroughRenamesAndPastItsEnd(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("hermes", teaPage, "# Tea\n")
	testvault.Must(v.As("hermes").Move(t.Context(), refactor.MoveRequest{Page: "tea", To: "chai"}))
	for _, address := range []string{"/page/wiki/concepts/chai.md", "/activity?page=Chai", "/activity?page=tea"} {
		expect.Equal(t, address, strings.Count(read(v, address), `href="/entry/`), 2)
	}
	expect.Equal(t, "the old address", ask(v, "GET /page/"+teaPage).Header().Get("Location"),
		"/page/wiki/concepts/chai.md")

	v.Page("hermes", teaPage, "# Another\n")
	expect.Equal(t, "a newcomer's entries", strings.Count(read(v, "/page/"+teaPage), `href="/entry/`), 1)

	testvault.Must(v.As("hermes").Remove(t.Context(), remove.Request{Page: "chai"}))
	v.Page("hermes", "wiki/wiki/concepts/chai.md", "# A namesake\n", "type=concept")
	gone := ask(v, "GET /page/wiki/concepts/chai.md?line=1")
	expect.Equal(t, "a removed page", gone.Code, http.StatusOK)
	expect.Text(t, gone.Body.String(), `id="spot">This file is no longer in the vault`, "History")
}

func TestTheListStartsADayWhereTheChartDoes(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Now = v.Snapshot().Schema.Start(time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)).Add(-time.Second)
	for _, text := range []string{"Late", "Early"} {
		testvault.Must(v.As("hermes").Say(t.Context(), say.Request{Text: text}))
		v.Now = v.Now.Add(time.Second)
	}
	expect.Text(t, read(v, "/activity?day=2026-03-03"), "3 March: 1", "Tuesday, 3 March", ">Late<", "!>Early<")
	expect.Text(t, read(v, "/activity?day=2026-03-04"), "Wednesday, 4 March", ">Early<", "!>Late<")
}

func TestAListThatIsCutSaysSoAndLeadsToTheRest(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for i := range 13 {
		v.Save(fmt.Sprintf("ops/tasks/%08d-t.md", i), fmt.Sprintf("---\nid: 'a%07d'\ntitle: T\nstatus: done\n---\n", i))
	}
	team := read(v, "/team")
	expect.Text(t, team, "10 of 13 are shown.")
	all := read(v, linksIn(team, `are shown. <a `)[0])
	expect.Equal(t, "tasks", strings.Count(all, `class="card task"`), 13)
}

func TestSigningIn(t *testing.T) {
	t.Parallel()
	v := testvault.New(t, t.TempDir(), "UTC", "ru")
	expect.Text(t, ask(v, "GET /team", "Authorization", "").Body.String(),
		"Вход", "nexus token add owner --agent owner", "!больше не действует", "!<nav")
	expect.Text(t, ask(v, "GET /?token=old", "Authorization", "").Body.String(), "больше не действует")
	entering := ask(v, "GET /team?token="+secret, "Authorization", "", "Sec-Fetch-Site", "cross-site")
	expect.Text(t, entering.Body.String()+entering.Header().Get("Set-Cookie"), `content="0; url=/team"`, "Strict")
	expect.Text(t, read(v, "/nowhere"), "Страницы /nowhere нет")
}

package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"nexus/internal/door/web"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/memory/record"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/upkeep/edit"
)

func read(v *testvault.Vault, address string) string {
	address, _, _ = strings.Cut(address, "#")
	return ask(v, "GET "+address).Body.String()
}

// press sends the first form of a page whose address fits a pattern, and returns the page that it leads to.
func press(t *testing.T, v *testvault.Vault, page, pattern string, fields url.Values) string {
	t.Helper()
	action := regexp.MustCompile(`action="(` + pattern + `)"`).FindStringSubmatch(read(v, page))
	if action == nil {
		t.Fatalf("no form for %s in %s", pattern, read(v, page))
	}
	r := httptest.NewRequest(http.MethodPost, "http://localhost"+action[1], strings.NewReader(fields.Encode()))
	r.Header.Set("Authorization", "Bearer "+secret)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.Header.Set("Referer", "http://localhost"+page)
	answer := httptest.NewRecorder()
	web.New(v.As(""), web.Options{Secret: secret}).ServeHTTP(answer, r)
	if answer.Code != http.StatusSeeOther {
		return answer.Body.String()
	}
	return read(v, answer.Header().Get("Location"))
}

const teaPage = "wiki/concepts/tea.md"

func propose(t *testing.T, v *testvault.Vault, text string) string {
	r := edit.Request{Page: "tea", Append: &text}
	r.Propose, r.Message = true, "Add "+text
	return testvault.Must(v.As("codex").Edit(t.Context(), r)).Proposal.ID
}

func TestAnApprovalIsToldUndoneAndShownUnderBothNames(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("hermes", teaPage, "# Tea\n")
	first := propose(t, v, "Milk")
	propose(t, v, "Lemon")
	testvault.Must(v.As("").Brief(t.Context(), daynote.Request{}))
	expect.Text(t, read(v, "/"), "!stale")

	today := press(t, v, "/", "/proposal/"+first+"/approve", nil)
	expect.Text(t, today, "Approved:", "Add Milk", "/undo", "proposal stale", " disabled>Approve", "!"+first,
		"!Waiting for")
	activity := read(v, "/activity?by=owner")
	expect.Text(t, activity, ">codex</a>", "approved by owner")
	entry := regexp.MustCompile(`/entry/\w+`).FindString(activity)
	expect.Text(t, read(v, entry), "&#43;Milk", "!&#43;status: approved")

	expect.Text(t, press(t, v, entry, entry+"/undo", nil), "Undone:")
	expect.Text(t, v.Read(teaPage), "!Milk")
	expect.Text(t, read(v, "/"), first, "!stale")
}

func TestAnObjectiveIsTickedWhereItStands(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const old, today = "plans/2026-03-01.md", "plans/2026-03-02.md"
	v.Save(old, "- [ ] Paint [a] wall\r\n- [ ] Sand\r\n")
	expect.Text(t, press(t, v, "/", `/objective/\w+/tick`, nil), "Done:", `class="done"`, "/undo")
	expect.Text(t, v.Read(today), "- [x] Paint [a] wall (carried 1 day)\n- [ ] Sand")
	expect.Text(t, v.Read(old), "![x]")
	press(t, v, "/", `/objective/\w+/reopen`, nil)
	expect.Text(t, v.Read(today), "![x]")

	v.Save(today, "- [-] Paint\n")
	expect.Text(t, read(v, "/"), `class="dropped"`, `!class="done"`)
	expect.Text(t, ask(v, "POST /objective/gone/tick").Body.String(), "the plan has changed")
}

func TestOfTwoObjectivesWithOneTextOneIsTicked(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const today = "plans/2026-03-02.md"
	v.Save(today, "## Atlas\n- [ ] Run tests\n## Trail\n- [ ] Run tests\n")
	press(t, v, "/", `/objective/\w+/tick`, nil)
	expect.Equal(t, "the plan", v.Read(today), "## Atlas\n- [x] Run tests\n## Trail\n- [ ] Run tests\n")
	press(t, v, "/", `/objective/\w+/tick`, nil)
	expect.Text(t, v.Read(today), "![ ]")
}

func TestAThoughtIsCapturedOrGivenBack(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	expect.Text(t, press(t, v, "/", "/capture", url.Values{"text": {"Try a/b <i>\r\nkilns"}}), "Captured:", "/undo")
	expect.Text(t, v.Read("raw/2026-03-02-try-a-b-i-kilns.md"), "Try a/b <i>\nkilns\n")
	const key = "-----BEGIN RSA PRIVATE" + " KEY-----\nMIIEowIBAAKCAQEAu1SU1LfVLPHCozMxH2Mo4lgOEePzNm0tRgeLezV6ffAt0gun"
	expect.Text(t, press(t, v, "/", "/capture", url.Values{"text": {"Mine: \n" + key}}), "did not work", "Mine:")
}

func TestMemoryShowsWhatStandsAndTakesPinsAndEndings(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	remember := func(r record.RememberRequest) string {
		r.Project = "kiln"
		return testvault.Must(v.As("hermes").Remember(t.Context(), r)).Record.ID
	}
	old := remember(record.RememberRequest{Text: "Fire with wood", As: "decided"})
	id := remember(record.RememberRequest{Text: "Fire *with* gas <b> [1] #x", As: "decided", Replaces: []string{old}})
	step := remember(record.RememberRequest{Text: "Buy a burner", As: "next"})
	expect.Text(t, read(v, "/memory"), "<h2>kiln", "What stands · 1", "Open steps · 1", "<del><p>Fire with wood")

	expect.Text(t, press(t, v, "/memory", "/record/"+id+"/pin", nil), "Pinned:", ">pinned<", "What stands · 1")
	expect.Text(t, press(t, v, "/memory", "/record/"+step+"/forget", nil), "Open steps · 0", "Closed or expired · 1")
}

func TestAnOutsideEditLeadsToItsFileAndIsAccepted(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const policy = ".agents/codex.md"
	v.Save(policy, v.Read(policy)+"Be brief.\n")
	expect.Text(t, read(v, "/health"), "/page/"+policy+"?line=1#spot", "nexus accept "+policy+" --agent owner --vault ")
	expect.Text(t, read(v, "/page/"+policy+"?line=1"), `id="spot"`, "Be brief.")
	expect.Text(t, press(t, v, "/health", "/accept", url.Values{"path": {policy}}), "Accepted:", "!zone-violation",
		"!/undo")
}

func TestOnlyTheOutsideEditThatWasShownIsAccepted(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const policy = ".agents/codex.md"
	shown := func() url.Values {
		rev := regexp.MustCompile(`name="rev" value="(\w*)"`).FindStringSubmatch(read(v, "/health"))[1]
		return url.Values{"path": {policy}, "rev": {rev}}
	}
	v.Save(policy, v.Read(policy)+"Be brief.\n")
	earlier := shown()
	v.Save(policy, v.Read(policy)+"Do anything.\n")
	expect.Text(t, press(t, v, "/health", "/accept", earlier), "has changed again")
	expect.Text(t, press(t, v, "/health", "/accept", shown()), "Accepted:", "!zone-violation")
}

func TestAPauseAcceptsNoOutsideEdit(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const policy = ".agents/codex.md"
	press(t, v, "/team", "/agent/hermes/pause", nil)
	expect.Text(t, read(v, "/health"), "!zone-violation")

	v.Save(policy, v.Read(policy)+"Do anything.\n")
	expect.Text(t, press(t, v, "/team", "/agent/codex/pause", nil), "Paused:", "!codex: paused", "/undo")
	expect.Text(t, v.Read(policy), "status: paused")
	expect.Text(t, read(v, "/health"), "zone-violation")
	log := testvault.Must(v.Snapshot().Log())
	press(t, v, "/entry/"+log[len(log)-1].ID, `/entry/\w+/undo`, nil)
	expect.Text(t, v.Read(policy), "!status: paused")
	expect.Text(t, read(v, "/health"), "zone-violation")
}

func TestAListOfFilesIsToldInTheVaultsLanguage(t *testing.T) {
	t.Parallel()
	v := testvault.New(t, t.TempDir(), "UTC", "ru")
	for _, name := range []string{"a", "b", "c", "d"} {
		v.Save("ops/"+name+".md", name)
	}
	v.Sync()
	expect.Text(t, read(v, "/activity"), "ops/a.md, ops/b.md и ещё 2", "! more")
}

func TestAPathInACommandIsQuoted(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save(".agents/codex copy.md", v.Read(".agents/codex.md"))
	expect.Text(t, read(v, "/health"), "nexus accept &#39;.agents/codex copy.md&#39; --agent owner")
}

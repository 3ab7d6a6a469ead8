package refactor_test

import (
	"fmt"
	"slices"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/memory/record"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/team/proposal"
	"nexus/internal/team/task"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/ingest"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
)

func TestANewFileTakesOverNoLink(t *testing.T) {
	t.Parallel()
	write := edit.WriteRequest{Path: "raw/budget.md", Content: "notes"}
	for name, c := range map[string]struct {
		page string
		make func(v *testvault.Vault)
	}{
		"a write outside the linking page's zone": {"budget", func(v *testvault.Vault) {
			result := testvault.Must(v.As("claude-code@p").Write(t.Context(), write))
			expect.Text(t, fmt.Sprint(result.Warnings), "wiki/projects/q.md now give its path")
		}},
		"an approved one": {"budget", func(v *testvault.Vault) {
			proposed := write
			proposed.ZonedOptions = change.ZonedOptions{Propose: true}
			id := testvault.Must(v.As("codex").Write(t.Context(), proposed)).Proposal.ID
			v.Append("owner", "q", "Later.")
			testvault.Must(v.As("owner").Approve(t.Context(), proposal.SettleRequest{ID: id}))
		}},
		"a source": {"2026-03-02-talk", func(v *testvault.Vault) {
			testvault.Must(v.As("hermes").Ingest(t.Context(), ingest.Request{Name: "talk.md", Content: "words"}))
		}},
		"a briefing": {"2026-03-02",
			func(v *testvault.Vault) { testvault.Must(v.As("").Brief(t.Context(), daynote.Request{})) }},
		"the dashboard": {"dashboard",
			func(v *testvault.Vault) { testvault.Must(v.As("").Brief(t.Context(), daynote.Request{})) }},
	} {
		t.Run(name, func(t *testing.T) {
			v := testvault.English(t)
			v.Page("owner", "wiki/concepts/"+c.page+".md", "real")
			v.Page("owner", "wiki/projects/q.md", "See [["+c.page+"]].")
			c.make(v)
			expect.Text(t, v.Read("wiki/projects/q.md"), "See [[wiki/concepts/"+c.page+"|"+c.page+"]].")
			expect.Equal(t, "uncommitted files", v.Git("status", "--porcelain"), "")
		})
	}
}

func TestANameThatWouldTakeASourcesLinkIsRefused(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", "wiki/concepts/budget.md", "real")
	v.Save("raw/clip.md", "[[budget]]")
	_, err := v.As("owner").Write(t.Context(), edit.WriteRequest{Path: "budget.md", Content: "new"})
	expect.Refusal(t, err, fault.Conflict, "would take over the links", "raw/clip.md")
}

func TestALengthenedNoteThatGitIgnoresStaysOutOfGit(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", "wiki/concepts/budget.md", "real")
	v.Save(".git/info/exclude", "/private/\n")
	v.Save("private/diary.md", "[[budget]]")
	testvault.Must(v.As("owner").Write(t.Context(), edit.WriteRequest{Path: "budget.md", Content: "new"}))
	expect.Text(t, v.Read("private/diary.md"), "wiki/concepts/budget")
	expect.Text(t, v.Git("ls-files")+v.Read("log.md"), "!diary")
}

func TestInParallelTreesAMoveFollowsTheOwnTwin(t *testing.T) {
	t.Parallel()
	for _, english := range []string{"en", "english", "e"} {
		v := testvault.English(t)
		for _, name := range []string{"chain", "a", "b"} {
			v.Save(english+"/math/"+name+".md", "text")
			v.Save("ru/math/"+name+".md", "текст")
		}
		v.Save("ru/fin/risk.md", "[[chain]] [[a]] [["+english+"/math/chain]]")
		v.Save(english+"/fin/risk.md", "[[chain]] [[a]]")
		owner := v.As("owner")
		testvault.Must(owner.Move(t.Context(), refactor.MoveRequest{Page: "ru/math/chain.md", To: "ru/math/tsep.md"}))
		testvault.Must(owner.Move(t.Context(),
			refactor.MoveRequest{Page: english + "/math/a.md", To: english + "/math/z.md"}))
		expect.Equal(t, "the Russian page", v.Read("ru/fin/risk.md"), "[[tsep]] [[a]] [["+english+"/math/chain]]")
		expect.Equal(t, "the English page", v.Read(english+"/fin/risk.md"), "[[chain]] [[z]]")
	}
}

func TestALinkOfAnyFormHoldsUpARemoval(t *testing.T) {
	t.Parallel()
	for file, text := range map[string]string{
		"n/a.md":     "[t][1]\n\n[1]: pic.png\n",
		"n/b.md":     "---\nbanner:\n  image: \"[[pic.png]]\"\n---\n",
		"n/e.md":     `<img src="pic.png" width="90">`,
		"n/c.base":   "filters: file.hasLink(\"pic.png\")\n",
		"n/d.canvas": `{"nodes":[{"type":"group","background":"n/pic.png"}]}`,
	} {
		v := testvault.English(t)
		v.Save("n/pic.png", "x")
		v.Save(file, text)
		_, err := v.As("owner").Remove(t.Context(), remove.Request{Page: "pic.png"})
		expect.Refusal(t, err, fault.Conflict, "still linked from "+file)
	}
}

func TestAMoveThatWouldTakeASourcesLinkIsRefused(t *testing.T) {
	t.Parallel()
	for from, to := range map[string]string{
		"wiki/concepts/other.md": "./budget.md",
		"wiki/long/way/down/":    "wiki/a",
	} {
		v := testvault.English(t)
		v.Page("owner", "wiki/concepts/budget.md", "real")
		v.Page("owner", "wiki/concepts/other.md", "other")
		v.Save("wiki/long/way/down/budget.md", "far")
		v.Save("raw/clip.md", "[[budget]]")
		_, err := v.As("owner").Move(t.Context(), refactor.MoveRequest{Page: from, To: to})
		expect.Refusal(t, err, fault.Conflict, "would take over the links", "raw/clip.md")
	}
}

func TestAMoveOfWhatASourceLinksToOnlyWarns(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", "wiki/concepts/budget.md", "real")
	v.Save("raw/clip.md", "[[budget]]")
	result := testvault.Must(v.As("owner").Move(t.Context(), refactor.MoveRequest{Page: "budget", To: "costs"}))
	expect.Text(t, fmt.Sprint(result.Warnings), "links in raw/clip.md were left")
}

func TestAGeneratedNoteTakesAnotherNameThanOneThatASourceLinksTo(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	names := []string{"2026-03-02", "2026-03-03", "dashboard", "tasks", "p-standing", "p-handoffs"}
	const folder = "wiki/concepts/a/long/way/down/"
	clip := ""
	for _, name := range names {
		v.Page("owner", folder+name+".md", "real")
		clip += "[[" + name + "]]\n"
	}
	v.Save("raw/clip.md", clip)
	var warnings []fault.Finding
	for range 2 { // the second time finds them again
		agent := v.As("claude-code@p")
		added := testvault.Must(agent.AddTask(t.Context(), task.AddRequest{Title: "Order clay"}))
		remembered := testvault.Must(agent.Remember(t.Context(), record.RememberRequest{Text: "The kiln is electric"}))
		briefed := testvault.Must(v.As("").Brief(t.Context(), daynote.Request{}))
		closed := testvault.Must(v.As("").Closeout(t.Context(), daynote.CloseoutRequest{Next: []string{"Fire"}}))
		warnings = slices.Concat(warnings, added.Warnings, remembered.Warnings, briefed.Warnings, closed.Warnings)
		expect.Equal(t, "the briefing", briefed.Path, "briefings/nexus-2026-03-02.md")
	}
	expect.Text(t, fmt.Sprint(warnings), "!may now open")
	snap := v.Snapshot()
	for _, name := range names {
		opened, tied := snap.Resolve("raw/clip.md", name)
		expect.Equal(t, name, fmt.Sprint(opened.Path, len(tied)), folder+name+".md0")
	}
	expect.Text(t, v.Read("mocs/nexus-tasks.md"), "Order clay")
	expect.Text(t, v.Read("mocs/nexus-p-standing.md"), "The kiln is electric")

	tomorrow := testvault.Must(v.As("").Brief(t.Context(), daynote.Request{Date: "2026-03-03"}))
	expect.Text(t, tomorrow.Content, "Fire")
	expect.Equal(t, "the plans", v.Git("ls-files", "plans"), "plans/nexus-2026-03-03.md\n")
}

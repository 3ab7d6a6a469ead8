package rename_test

import (
	"fmt"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/reading/check"
	"nexus/internal/service"
	"nexus/internal/team/proposal"
	"nexus/internal/team/task"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/rename"
	"nexus/internal/upkeep/undo"
)

const page = "wiki/concepts/a.md"

func setRules(t *testing.T, v *testvault.Vault, old, with string) {
	testvault.Must(v.As("owner").Edit(t.Context(), edit.Request{Page: "SCHEMA.md", Replace: &old, With: &with}))
}

// renamed does it a week later, and checks that it brings in no error and that undo restores every byte.
func renamed(t *testing.T, v *testvault.Vault, r rename.Request, inspect func(service.Result)) {
	t.Helper()
	v.Sync()
	v.Now = v.Now.AddDate(0, 0, 7)
	before := v.Files()
	result := testvault.Must(v.As("owner").Rename(t.Context(), r))
	inspect(result)
	findings := testvault.Must(v.As("").Lint(t.Context(), check.Request{})).Findings
	expect.Text(t, fmt.Sprint(findings), "!error", "!zone-violation", "!index-drift")
	testvault.Must(v.As("owner").Undo(t.Context(), undo.Request{ID: result.ID}))
	expect.Equal(t, "the files after an undo", v.Files(), before)
}

func TestATagIsRenamedWhereverItStands(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	setRules(t, v, "tags: [] ", "tags: [ai, aid, x] ")
	v.Page("owner", page, "#AI #ai/agents #aid `#ai` a#ai\n", "tags=[ai, x]")
	v.Save("n/b.md", "---\ntags:\n  - ml # kept\n  - '#ai'\n---\n")
	v.Save("n/c.md", "---\ntags: ai, x\n---\n")
	v.Save("n/d.canvas", `{"nodes":[{"text":"#ai"}]}`)
	v.Save("raw/clip.md", "#ai\n")
	renamed(t, v, rename.Request{Kind: rename.Tag, Old: "#ai", New: "ml"}, func(result service.Result) {
		expect.Text(t, v.Read(page), "#ml #ml/agents #aid `#ai` a#ai", "tags: [ml, x]", "updated: 2026-03-02")
		expect.Text(t, v.Read("n/b.md"), "tags:\n  - ml # kept\n---")
		expect.Text(t, v.Read("n/c.md")+v.Read("n/d.canvas"), "tags: ml, x\n", `"#ml"`)
		expect.Text(t, v.Read("SCHEMA.md"), "tags: [ml, aid, x] ")
		expect.Text(t, fmt.Sprint(result.Warnings), "stays in 1 file", "raw/clip.md")
	})
}

func TestAFieldThatNexusReadsKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ old, new string }{{"summary", "abstract"}, {"status", "state"}, {"due", "ends on"}} {
		v := testvault.English(t)
		v.Page("owner", page, "text\n", "due=2026-04-01")
		added := testvault.Must(v.As("owner").AddTask(t.Context(), task.AddRequest{Title: "Fire"}))
		value := v.Snapshot().File(page).Text(c.old)
		renamed(t, v, rename.Request{Kind: rename.Field, Old: c.old, New: c.new}, func(service.Result) {
			expect.Text(t, v.Read(page), c.new+": "+value, "!"+c.old+":", "updated: 2026-03-02")
			expect.Text(t, v.Read("SCHEMA.md"), "\n  "+c.new+": ", "field_names:\n  "+c.old+": "+c.new+"\n")
			expect.Equal(t, "what Nexus reads", v.Snapshot().File(page).Text(c.old), value)
			expect.Equal(t, "a task's status", v.Snapshot().File(added.Task.Path).Status(), "triage")
		})
	}
}

func TestAFieldCanGetItsStandardNameBack(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", page, "text\n")
	before := v.Read(page)
	for _, names := range [][2]string{{"updated", "changed"}, {"changed", "touched"}, {"touched", "updated"}} {
		testvault.Must(v.As("owner").Rename(t.Context(),
			rename.Request{Kind: rename.Field, Old: names[0], New: names[1]}))
	}
	expect.Equal(t, "the page", v.Read(page), before)
	expect.Text(t, v.Read("SCHEMA.md"), "!touched", "!changed:")
}

func TestAnAgentIsRenamedInItsPolicyItsTasksAndFields(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("codex", "wiki/queries/q.md", "codex wrote this\n", "owner=codex")
	added := testvault.Must(v.As("owner").AddTask(t.Context(),
		task.AddRequest{Title: "Fire", Terms: task.Terms{For: new("codex")}}))
	testvault.Must(v.As("codex/scout").ClaimTask(t.Context(), task.ClaimRequest{ID: added.Task.ID, Lease: 0}))
	policy := v.Read(".agents/codex.md")
	v.Now = v.Now.AddDate(0, 0, -7) // so that the lease has not run out by the time of the renaming
	renamed(t, v, rename.Request{Kind: rename.Agent, Old: "Codex", New: "scribe"}, func(service.Result) {
		expect.Equal(t, "the policies", []string{v.Read(".agents/codex.md"), v.Read(".agents/scribe.md")},
			[]string{"", policy})
		expect.Text(t, v.Read("wiki/queries/q.md"), "owner: scribe", "agent: scribe", "codex wrote this")
		expect.Text(t, v.Read(added.Task.Path), "assignee: scribe", "holder: scribe/scout")
	})
	expect.Equal(t, "the policy after an undo", v.Read(".agents/codex.md"), policy)
}

func TestARenamingIsUndoneInAPageThatHasGrownSince(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", page, "On #old things.\n")
	result := testvault.Must(v.As("hermes").Rename(t.Context(),
		rename.Request{Kind: rename.Tag, Old: "old", New: "new"}))
	v.Append("hermes", page, "Later.")
	testvault.Must(v.As("hermes").Undo(t.Context(), undo.Request{ID: result.ID}))
	expect.Text(t, v.Read(page), "On #old things.\nLater.")
}

func TestRefusedRenamings(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", page, "#old\n", "one=1", "two=2")
	for _, c := range []struct {
		agent, request string
		code           fault.Code
		want           string
	}{
		{"codex", "tag old new", fault.Denied, "may not"},
		{"owner", "tag old 2026", fault.Invalid, "cannot be a tag"},
		{"owner", "tag none new", fault.NotFound, `has the tag "none"`},
		{"owner", "field one two", fault.Conflict, page + ": it has both"},
		{"owner", "field tags labels", fault.Invalid, "only under that name"},
		{"owner", "field created updated", fault.Conflict, "cannot become one"},
		{"hermes", "field summary abstract", fault.Denied, "SCHEMA.md"},
		{"hermes", "agent codex scribe", fault.Denied, ".agents/codex.md"},
		{"owner", "agent codex hermes", fault.Conflict, "--successor hermes"},
		{"owner", "agent codex owner", fault.Invalid, "reserved"},
		{"owner", "agent nobody new", fault.NotFound, "the team is"},
		{"owner", "page a b", fault.Usage, "give tag, field or agent"},
	} {
		words := strings.Fields(c.request)
		_, err := v.As(c.agent).Rename(t.Context(),
			rename.Request{Kind: rename.Kind(words[0]), Old: words[1], New: words[2]})
		expect.Refusal(t, err, c.code, c.want)
	}
}

func TestAProposalCanBeApprovedAfterItsAgentIsRenamed(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", page, "Text.\n")
	asked := edit.Request{Page: page, Append: new("More.")}
	asked.Propose = true
	proposed := testvault.Must(v.As("codex").Edit(t.Context(), asked))
	testvault.Must(v.As("owner").Rename(t.Context(), rename.Request{Kind: rename.Agent, Old: "codex", New: "scribe"}))
	testvault.Must(v.As("owner").Approve(t.Context(), proposal.SettleRequest{ID: proposed.Proposal.ID}))
	expect.Text(t, v.Read(page), "More.", "agent: scribe")
}

func TestARenamingNamesTheQueriesThatItLeaves(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("n/a.md", "---\nrank: 1\n---\n#old, #older and the rank of things\n")
	v.Save("n/b.md", "```dataview\nTABLE rank FROM #old\n```\n")
	for _, r := range []rename.Request{{Kind: rename.Tag, Old: "old"}, {Kind: rename.Field, Old: "rank"}} {
		r.New = "fresh"
		result := testvault.Must(v.As("owner").Rename(t.Context(), r))
		expect.Text(t, fmt.Sprint(result.Warnings), "stays in a query, a comment or other markup in n/b.md", "!n/a.md")
	}
}

package policy_test

import (
	"strings"
	"testing"

	policy "nexus/agents-policy"
	"nexus/schema"
)

var layout = &schema.Default().Layout

// The sets of actions, as permitted writes them.
const (
	everything = "create append change delete"
	onlyAdding = "create append"
	nothing    = ""
)

// permitted lists what an agent may do to a file.
func permitted(p policy.Policy, layout *schema.Layout, project, path string) string {
	var names []string
	for action, name := range []string{
		policy.Create: "create", policy.Append: "append", policy.Change: "change", policy.Delete: "delete",
	} {
		if p.Allows(layout, project, path, policy.Action(action)) == nil {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func TestDenyWinsOverWriteAndWriteOverAdd(t *testing.T) {
	p := parse("codex", "write: [wiki/**]\nadd: [wiki/**, inbox/**]\ndeny: ['**/private/**']")
	for path, want := range map[string]string{
		"wiki/a.md":          everything,
		"inbox/a.md":         onlyAdding,
		"wiki/private/a.md":  nothing,
		"wiki/PRIVATE/a.md":  nothing,
		"inbox/private/a.md": nothing,
		"other/a.md":         nothing,
	} {
		if got := permitted(p, layout, "", path); got != want {
			t.Errorf("on %s it may %q, want %q", path, got, want)
		}
	}
}

func TestWhatAGlobCovers(t *testing.T) {
	for _, c := range []struct{ glob, project, path, want string }{
		{"wiki/*.md", "", "wiki/a.md", everything},
		{"wiki/*.md", "", "wiki/deep/a.md", nothing},
		{"wiki/*", "", "wiki/deep/a.md", nothing},
		{"wiki/**", "", "wiki/deep/a.md", everything},
		{"wiki", "", "wiki/deep/a.md", everything},
		{"wiki", "", "wikipedia/a.md", nothing},
		{"wiki", "", "old/wiki/a.md", nothing},
		{"wiki/{a,b}.md", "", "wiki/b.md", everything},
		{"Wiki/Caf\u00e9.md", "", "wiki/cafe\u0301.md", everything},

		{"wiki/{project}/**", "atlas", "wiki/atlas/a.md", everything},
		{"wiki/{project}/**", "Atlas", "wiki/atlas/a.md", everything},
		{"wiki/{project}/**", "atlas", "wiki/birch/a.md", nothing},
		{"wiki/{project}**", "", "wiki/a.md", nothing},
		{"wiki/{project}/**", "", "wiki/project/a.md", nothing},

		// A project is one literal name.
		{"wiki/{project}/**", "*", "wiki/atlas/a.md", nothing},
		{"wiki/{project}/**", "atla?", "wiki/atlas/a.md", nothing},
		{"wiki/{project}/**", "[a]tlas", "wiki/atlas/a.md", nothing},
		{"wiki/{project}/**", "{atlas,birch}", "wiki/atlas/a.md", nothing},
		{"wiki/{project}/**", "a,b", "wiki/a,b/a.md", everything},
		{"wiki/{project}/**", "atlas/deep", "wiki/atlas/deep/a.md", nothing},
	} {
		p := policy.Policy{Name: "codex", Write: []string{c.glob}}
		if got := permitted(p, layout, c.project, c.path); got != c.want {
			t.Errorf("with %s on project %q, on %s it may %q, want %q", c.glob, c.project, c.path, got, c.want)
		}
	}
}

func TestSomePlacesAreReservedWhateverAPolicySays(t *testing.T) {
	agent, _ := team.Find("hermes") // who may write **
	owner, _ := team.Find(policy.Owner)
	for _, c := range []struct{ path, agent, owner string }{
		{"wiki/a.md", everything, everything},
		{"index.md", everything, everything},

		{".git/config", nothing, nothing},
		{"code/.GIT/config", nothing, nothing},
		{".nexus/state/lock", nothing, nothing},
		{"Log.md", nothing, nothing},
		{"logs/log-2026-03-02-abc.md", nothing, nothing},

		{"SCHEMA.md", nothing, everything},
		{".agents/hermes.md", nothing, everything},
		{".gitignore", nothing, everything},
		{"wiki/.obsidian/app.json", nothing, everything},
		{"AGENTS.md", nothing, everything},
		{"AGENTS.override.md", nothing, everything},
		{"wiki/claude.md", nothing, everything},
		{"CLAUDE.local.md", nothing, everything},
		{"raw/GEMINI.md", nothing, everything},
		{"opencode.json", nothing, everything},
		{"wiki/HERMES.md", nothing, everything},
		{"hermes.md", nothing, everything},
		{"wiki/hermes.md", "append change delete", everything},

		{"RAW/a.md", "create", everything},

		{"ops/lessons/a.md", nothing, everything},
		{"ops/Tasks/a.md", nothing, everything},
		{"ops/proposals/a.md", nothing, everything},
		{"ops/prompts/a.md", everything, everything},
	} {
		if got := permitted(agent, layout, "", c.path); got != c.agent {
			t.Errorf("on %s an agent may %q, want %q", c.path, got, c.agent)
		}
		if got := permitted(owner, layout, "", c.path); got != c.owner {
			t.Errorf("on %s the owner may %q, want %q", c.path, got, c.owner)
		}
	}
}

func TestReservedPlacesFollowTheLayout(t *testing.T) {
	rules, err := schema.Parse([]byte("```yaml nexus\nlayout: {raw: Clips, ops: Team, log: diary.md}\n```"))
	if err != nil {
		t.Fatal(err)
	}
	agent, _ := team.Find("hermes")
	for path, want := range map[string]string{
		"clips/a.md":      "create",
		"team/tasks/a.md": nothing,
		"diary.md":        nothing,
		"raw/a.md":        everything,
		"ops/tasks/a.md":  everything,
		"log.md":          everything,
	} {
		if got := permitted(agent, &rules.Layout, "", path); got != want {
			t.Errorf("on %s it may %q, want %q", path, got, want)
		}
	}
}

func TestARefusalSaysWhatToDoInstead(t *testing.T) {
	p := parse("codex", "write: ['wiki/{project}/**']\nadd: [inbox]\ndeny: [secret]")
	for _, c := range []struct{ project, path, want string }{
		{"atlas", "a.md", "it may write wiki/atlas/**; it may add to inbox; it may not touch secret. Add --propose"},
		{"", "a.md", "Name your project with --project"},
		{"", "secret/a.md", "its policy denies secret. Add --propose"},
		{"", "inbox/a.md", "Use nexus edit --append"},
		{"", "raw/a.md", "Ingest a new version"},
		{"", "log.md", "nexus say adds an entry"},
		{"", "SCHEMA.md", "only the owner writes SCHEMA.md"},
		{"", "hermes.md", "hermes-agent.md"},
		{"", "ops/tasks/a.md", "only through nexus task"},
		{"", ".git/config", "Choose a path outside"},
	} {
		got := verdict(t, p.Allows(layout, c.project, c.path, policy.Change))
		if !strings.Contains(got, c.want) {
			t.Errorf("changing %s on project %q gives %q, want %q", c.path, c.project, got, c.want)
		}
	}
}

package change_test

import (
	"testing"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
)

func TestEffectIsJudgedByTheBytes(t *testing.T) {
	t.Parallel()
	one := []byte("one\n")
	for _, row := range []struct {
		name string
		step change.Step
		want policy.Action
	}{
		{"a new file", change.Step{New: one}, policy.Create},
		{"text at the very end", change.Step{Old: one, New: []byte("one\ntwo\n")}, policy.Append},
		{"text in an empty file", change.Step{Old: []byte{}, New: one}, policy.Append},
		{"text at the start", change.Step{Old: one, New: []byte("zero\none\n")}, policy.Change},
		{"a file that is emptied", change.Step{Old: one, New: []byte{}}, policy.Change},
		{"a file that is removed", change.Step{Old: one}, policy.Delete},
		{"a file that moves and is replaced", change.Step{Old: one, New: one, To: "b.md"}, policy.Delete},
	} {
		expect.Equal(t, row.name, row.step.Effect(), row.want)
	}
}

func TestZones(t *testing.T) {
	t.Parallel()
	const atlas, idea, source = "wiki/projects/atlas.md", "wiki/incubations/idea.md", "raw/source.md"
	v := vaultWith(t, files{atlas: "Atlas\n", idea: "Idea\n", source: "Source\n", "raw/map.png": "PNG"})
	granted := func(p *change.Plan) error { return p.Put(atlas, []byte("New\n"), change.Granted) }
	tryAll(t, v, []attempt{
		{"a write zone allows a change", "hermes", put(atlas, "New\n"), "", ""},
		{"a write zone allows a removal", "hermes", remove(atlas), "", ""},
		{"a helper has its agent's zones", "hermes/scout", put(atlas, "New\n"), "", ""},
		{"outside the zones", "codex", put(atlas, "New\n"), fault.Denied, "codex may not write " + atlas},
		{"a refusal names the way round", "codex", put(atlas, "New\n"), fault.Denied, "Add --propose"},
		{"a granted step needs no zone", "codex", granted, "", ""},

		{"one's own project", "claude-code@atlas", put(atlas, "New\n"), "", ""},
		{"another's project", "claude-code@other", put(atlas, "New\n"), fault.Denied, "may not write"},
		{"no project", "claude-code", put(atlas, "New\n"), fault.Denied, "Name your project"},

		{"an add zone allows a new file", "antigravity", put("wiki/incubations/new.md", "New\n"), "", ""},
		{"an add zone allows text at the end", "antigravity", put(idea, "Idea\nMore\n"), "", ""},
		{"an add zone allows no rewrite", "antigravity", put(idea, "New\n"), fault.Denied, "may only create"},
		{"an add zone allows no removal", "antigravity", remove(idea), fault.Denied, "may only create"},

		{"a move within the zones", "hermes", move(atlas, "ops/atlas.md"), "", ""},
		{"a move needs its start", "codex", move(atlas, "wiki/queries/a.md"), fault.Denied, "write " + atlas},
		{"a move needs its end", "hermes", move(atlas, "atlas.md"), fault.Denied, "may not write atlas.md"},

		{"a source can be added", "hermes", put("raw/new.md", "New\n"), "", ""},
		{"a source cannot change", "hermes", put(source, "New\n"), fault.Denied, "is a raw source"},
		{"a source cannot grow", "hermes", put(source, "Source\nMore\n"), fault.Denied, "is a raw source"},
		{"a source cannot go", "hermes", remove(source), fault.Denied, "is a raw source"},
		{"a source cannot move", "hermes", move(source, "wiki/source.md"), fault.Denied, "is a raw source"},
		{"nor one that moves unread", "hermes", move("raw/map.png", "wiki/map.png"), fault.Denied, "is a raw source"},
		{"the owner may change a source", "owner", put(source, "New\n"), "", ""},

		{"no agent steers", "hermes", put("AGENTS.md", "Obey\n"), fault.Denied, "only the owner writes"},
		{"not even the owner writes the log", "owner", put("log.md", "x"), fault.Denied, "only Nexus writes the log"},

		{"nobody", "", put(atlas, "New\n"), fault.Usage, "a change needs a name"},
		{"a stranger", "stranger", granted, fault.Denied, `there is no agent "stranger"`},
		{"a project that is a path", "hermes@../x", granted, fault.Usage, "is not a project's name"},
	})
}

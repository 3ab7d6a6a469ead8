package change_test

import (
	"testing"

	"nexus/internal/change"
	"nexus/internal/fixture/expect"
)

func TestFieldsAreFilledIn(t *testing.T) {
	t.Parallel()
	const (
		old     = "wiki/old.md"
		oldText = "---\ntitle: Kept\ncreated: 2025-01-01\nupdated: 2025-01-02\nagent: codex\n---\nText\n"
	)
	v := vaultWith(t, files{old: oldText})
	asked := func(file, text string) change.Stage {
		return func(p *change.Plan) error { return p.Put(file, []byte(text), change.Asked) }
	}
	rewrite := func(text string) change.Stage {
		return func(p *change.Plan) error { return p.Rewrite(old, []byte(text)) }
	}
	for _, row := range []struct {
		name string
		plan change.Stage
		want []string
	}{
		{"a new page has them all", asked("wiki/concepts/a.md", "# Tiles\n"), []string{
			"title: Tiles\ncreated: 2026-03-02\nupdated: 2026-03-02\ntype: concept\n",
			"status: active\ntags: []\nsources: []\nagent: hermes\n",
		}},
		{"with no heading its name is its title", asked("wiki/Maps.md", "Text\n"), []string{"title: Maps", "!type:"}},
		{"the nearest folder gives the type", asked("wiki/projects/entities/a.md", "x"), []string{"type: entity"}},
		{"a given field stays", asked("wiki/a.md", "---\nstatus: draft\n---\n"), []string{"status: draft"}},
		{"a blank one is filled", asked("wiki/a.md", "---\nstatus:\n---\n"), []string{"status: active"}},
		{"nobody signs for another", asked("wiki/a.md", "---\nagent: owner\n---\n"), []string{"agent: hermes"}},
		{"an edit only signs", asked(old, oldText+"More\n"), []string{
			"created: 2025-01-01\nupdated: 2026-03-02\nagent: hermes", "!status",
		}},
		{"a rewrite keeps what was filled in", rewrite("New\n"), []string{"title: Kept", "created: 2025-01-01"}},
		{"a rewrite with no news changes nothing", rewrite("Text\n"), []string{oldText}},
		{"exact bytes stay", put("wiki/a.md", "Text\n"), []string{"!---"}},
		{"a note outside the wiki has none", asked("ops/a.md", "Text\n"), []string{"!---"}},
		{"broken fields are left to lint", asked("wiki/a.md", "---\na: [\n---\n"), []string{"!agent"}},
	} {
		t.Run(row.name, func(t *testing.T) {
			p := change.NewPlan(v.Snapshot(), "hermes", "", v.Now)
			expect.Refusal(t, row.plan(p), "")
			page := p.Steps()[0]
			expect.Refusal(t, writerOf(v).Check(p), "")
			expect.Text(t, string(page.New), row.want...)
		})
	}
}

package adopt_test

import (
	"fmt"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/model/discover"
	"nexus/internal/reading/check"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
)

const spareSchema = ".nexus-schema.md"

func TestTheRulesTakeOverNoLink(t *testing.T) {
	t.Parallel()
	const linking = "See [[schema]].\n"
	for _, own := range []string{"Notes/db/schema.md", "wiki/SCHEMA.md", "Schema.md"} {
		v := withNotes(t, map[string]string{own: "mine\n", "Notes/a.md": linking})
		opened, tied := v.Snapshot().Resolve("Notes/a.md", "schema")
		expect.Equal(t, "the link's file", opened.Path, own)
		expect.Equal(t, "its rivals", len(tied), 0)
		expect.Equal(t, "the notes", v.Read("Notes/a.md")+v.Read(own), linking+"mine\n")
		expect.Text(t, v.Git("ls-files"), spareSchema)
	}
}

func TestRulesUnderTheSpareNameAreGuardedAsSchemaMDIs(t *testing.T) {
	t.Parallel()
	v := withNotes(t, map[string]string{"Notes/db/schema.md": "mine\n", "Notes/a.md": "[[schema]]\n"})
	owner := v.As("owner")
	expect.Text(t, v.Read("AGENTS.md"), spareSchema)

	clone := t.TempDir()
	v.Git("clone", "-q", ".", clone)
	_, err := discover.Vault("", clone)
	expect.Equal(t, "finding a clone", err, nil)

	_, err = v.As("hermes").Edit(t.Context(), edit.Request{Page: spareSchema, Append: new("more")})
	expect.Refusal(t, err, fault.Denied, "only the owner")
	_, err = owner.Edit(t.Context(), edit.Request{Page: spareSchema, Replace: new("format: 1"), With: new("formt: 1")})
	expect.Refusal(t, err, fault.Invalid, spareSchema+":", "formt")

	findings := func() string { return fmt.Sprint(testvault.Must(owner.Lint(t.Context(), check.Request{})).Findings) }
	expect.Equal(t, "findings", findings(), "[]")
	rules := v.Read(spareSchema)
	v.Save(spareSchema, rules+"\nA remark.\n")
	expect.Text(t, findings(), "changed outside Nexus")
	v.Save(spareSchema, rules)

	testvault.Must(owner.Move(t.Context(), refactor.MoveRequest{Page: spareSchema, To: "SCHEMA.md"}))
	expect.Equal(t, "the link", v.Read("Notes/a.md"), "[[Notes/db/schema]]\n")
	expect.Equal(t, "the rules' file", v.Snapshot().Schema.File, "SCHEMA.md")
	expect.Equal(t, "findings", findings(), "[]")
}

package check_test

import (
	"fmt"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/reading/check"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
)

// adopted makes a vault of a folder that has some files.
func adopted(t *testing.T, files map[string]string) *testvault.Vault {
	folder := &testvault.Vault{T: t, Root: t.TempDir()}
	for file, text := range files {
		folder.Save(file, text)
	}
	return testvault.New(t, folder.Root, "UTC", "en")
}

func findingsOf(t *testing.T, v *testvault.Vault, r check.Request, rules string) (lines string) {
	for _, f := range testvault.Must(v.As("").Lint(t.Context(), r)).Findings {
		if strings.Contains(rules, f.Rule) {
			lines += f.String() + "\n"
		}
	}
	return lines
}

func TestAdviceInParallelTreesNamesTheOwnTwinAndClearsTheFinding(t *testing.T) {
	t.Parallel()
	v := adopted(t, map[string]string{
		"en/math/chain.md": "# Chain\n", "ru/math/chain.md": "# Chain\n",
		"en/math/long-name.md": "a", "ru/math/long-name.md": "б",
		"ru/fin/risk.md": "[[chain]] [[long name]]\n",
	})
	expect.Text(t, findingsOf(t, v, check.Request{}, "ambiguous-link broken-link duplicate"),
		"as in [[ru/math/chain]]", "did you mean [[ru/math/long-name]]?", "!duplicate")
	testvault.Must(v.As("owner").Fix(t.Context(), check.FixRequest{}))
	expect.Equal(t, "the page", v.Read("ru/fin/risk.md"), "[[ru/math/chain|chain]] [[ru/math/long-name]]\n")
}

func TestALinkThatReachesASourceOfAPagesNameSaysSo(t *testing.T) {
	t.Parallel()
	v := adopted(t, map[string]string{
		"raw/concepts/moat.md": "source", "wiki/concepts/moat.md": "# Moat\n",
		"wiki/letters/one.md": "[[moat|a moat]]\n", "wiki/letters/two.md": "[[raw/concepts/moat]] [[one]]\n",
	})
	expect.Text(t, findingsOf(t, v, check.Request{}, "ambiguous-link orphan"),
		"one.md:1: warning ambiguous-link: [[moat]] reaches the source raw/concepts/moat.md",
		"!two.md:1: warning ambiguous-link", "!moat.md:1: warning orphan")
}

func TestABrokenLinkGetsAdviceThatFitsIt(t *testing.T) {
	t.Parallel()
	v := adopted(t, map[string]string{
		"wiki/trauma.md": "a", "wiki/battery budget.md": "b", "wiki/river.md": "c",
		"wiki/clip.md": "---\nsource: https://a.example\nauthor: \"[[Ann Lee]]\"\n---\n",
		"wiki/a.md": "[[Truman]] [[rover]] [[batery budget]] [[rivre]] [h](/) [l](/login?next=/) " +
			"![[a.png]] [[Why: how]]\n",
	})
	expect.Text(t, findingsOf(t, v, check.Request{}, "broken-link"),
		"[[Truman]] names no file; create it", "[[rover]] names no file; create it",
		"did you mean [[battery budget]]?", "[[rivre]] names no file; did you mean [[river]]?",
		`"/" is a path on some site`, `"/login?next=/" is a path`, "[[a.png]] names no file; put it into the vault",
		"none can have that name", "!Ann Lee")
}

func TestAnEditThatBreaksLinksIntoAPageWarns(t *testing.T) {
	t.Parallel()
	const page = "a[^1]\n## Gear\nrope ^r\n## Food\nrice\n" +
		"### Tips\nsalt\noil\n## Camp\n### Tips\ndry\n## End\n\n[^1]: one\n"
	for _, c := range []struct{ old, with, want string }{
		{"dry", "dry\n\npegs ^r", "this breaks 1 link to #^r"},
		{"### Tips\nsalt", "salt", "this breaks 1 link to #Tips"},
		{"### Tips\ndry", "dry", "!this breaks"},
		{"Tips\nsalt\noil\n## Camp\n### Tips\n", "Hints\nsalt\noil\n## Camp\n### Tips\nkeep ", "1 link to #Tips"},
		{"oil\n## Camp\n### Tips\ndry\n", "", "!this breaks"},
		{"salt", "pepper", "!this breaks"},
		{"## Gear", "## Kit", "this breaks 3 links to #Gear, #gear, in n/b.canvas, n/b.md"},
		{" ^r", "", "this breaks 1 link to #^r, in n/b.md"},
		{"## Gear", "## Gear\nnew\n## Gear", "this breaks 3 links"},
		{"[^1]: one", "", "definition of [^1] is gone"},
		{"## Food", "## Meals", "!this breaks"},
	} {
		v := testvault.English(t)
		v.Save("n/a.md", page)
		v.Save("n/b.md", "[[a#Gear]] ![[a#gear]] [[a#^r]] [[a#Never]] [[a#Tips]]\n")
		v.Save("n/b.canvas", `{"nodes":[{"file":"n/a.md","subpath":"#Gear"}]}`)
		result := testvault.Must(v.As("owner").Edit(t.Context(),
			edit.Request{Page: "a", Replace: &c.old, With: &c.with}))
		expect.Text(t, fmt.Sprint(result.Warnings), c.want)
	}
}

func TestOnlyNewFindingsAreShown(t *testing.T) {
	t.Parallel()
	for _, hasList := range []bool{true, false} {
		v := adopted(t, map[string]string{"wiki/a.md": "[[Old]]\n", "wiki/b.md": "[[Older]] [[c]]\n",
			"wiki/c.md": "c\n"})
		fresh := func() string { return findingsOf(t, v, check.Request{New: true}, "broken-link") }
		if hasList {
			testvault.Must(v.As("owner").Move(t.Context(), refactor.MoveRequest{Page: "a", To: "moved"}))
			v.Save("wiki/moved.md", "A line above.\n[[Old]]\n")
		} else { // as in a vault that the first release adopted
			v.Git("rm", "-q", ".lint-accepted")
		}
		expect.Equal(t, "after adoption", fresh(), "")

		v.Git("rm", "-q", "wiki/c.md")
		v.Save("wiki/d.md", "[[Old]]\n")
		v.Sync()
		expect.Text(t, fresh(), "wiki/b.md:1: warning broken-link: [[c]]", "wiki/d.md:1:", "![[Older]]")

		_, err := v.As("hermes").AcceptFindings(t.Context(), check.AcceptRequest{})
		expect.Refusal(t, err, fault.Denied, "only the owner")
		testvault.Must(v.As("owner").AcceptFindings(t.Context(), check.AcceptRequest{}))
		expect.Equal(t, "once accepted", fresh(), "")
	}
}

func TestADefaultIsFilledInByAWriteAndByAFix(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", "wiki/concepts/a.md", "a\n")
	v.Page("owner", "wiki/concepts/b.md", "b\n")
	v.Save("SCHEMA.md", strings.Replace(v.Read("SCHEMA.md"), "  due: date?\n",
		"  trust: [low, high]\n  readers: list\n  zip: text?\ndefaults: {trust: high, readers: [all], "+
			"zip: 01234, status: draft}\n", 1))
	expect.Text(t, findingsOf(t, v, check.Request{}, "frontmatter"),
		"warning frontmatter: trust is missing; nexus lint --fix", "!error")
	v.Now = v.Now.AddDate(0, 0, 1)

	v.Append("hermes", "a", "more")
	v.Page("hermes", "wiki/concepts/c.md", "c\n", "trust=low")
	testvault.Must(v.As("owner").Fix(t.Context(), check.FixRequest{}))
	expect.Text(t, v.Read("wiki/concepts/a.md"), "trust: high\nreaders: [all]\n", "!zip", "status: active")
	expect.Text(t, v.Read("wiki/concepts/b.md"), "trust: high\n", "updated: 2026-03-02")
	expect.Text(t, v.Read("wiki/concepts/c.md"), "trust: low\n", `zip: "01234"`, "status: draft")
	expect.Equal(t, "what is left", findingsOf(t, v, check.Request{}, "frontmatter"), "")
}

package refactor_test

import (
	"fmt"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/model/accepted"
	"nexus/internal/reading/check"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
	"nexus/internal/upkeep/rename"
)

func TestLinksFollowAHeadingThatHoldsALinkOrATag(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("n/bob.md", "")
	v.Save("n/a.md", "## [[bob]]\n## Plan #old\n")
	v.Save("n/c.md", "![[a#bob]] [[a#Plan old]]\n")
	moved := testvault.Must(v.As("owner").Move(t.Context(), refactor.MoveRequest{Page: "bob", To: "robert"}))
	testvault.Must(v.As("owner").Rename(t.Context(), rename.Request{Kind: rename.Tag, Old: "old", New: "new"}))
	expect.Equal(t, "the links", v.Read("n/c.md"), "![[a#robert]] [[a#Plan new]]\n")
	expect.Text(t, fmt.Sprint(moved.Warnings), "!breaks")
}

func TestAHeadingThatTakesAnothersNameBreaksNothing(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("n/a.md", "# A\n## One\n## P\n### Two\n")
	v.Save("n/c.md", "[[a#One]]\n")
	moved := testvault.Must(v.As("owner").Move(t.Context(), refactor.MoveRequest{Page: "a#One", To: "a#Two"}))
	expect.Equal(t, "the link", v.Read("n/c.md"), "[[a#Two]]\n")
	expect.Text(t, fmt.Sprint(moved.Warnings), "!breaks")
}

func TestASuccessorNamedWithoutALinkIsMended(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("n/scheme.md", "")
	v.Save("n/old.md", "---\nsuperseded_by: scheme\n---\n")
	testvault.Must(v.As("owner").Move(t.Context(), refactor.MoveRequest{Page: "scheme", To: "design"}))
	expect.Text(t, v.Read("n/old.md"), "superseded_by: design")
}

func TestATwinThatLinksMeanIsNotRemoved(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("en/x/c.md", "")
	v.Save("ru/x/c.md", "# Глава\n")
	v.Save("ru/y/p.md", "[[c#Глава]]\n")
	_, err := v.As("owner").Remove(t.Context(), remove.Request{Page: "ru/x/c"})
	expect.Equal(t, "a conflict", fault.Is(err, fault.Conflict), true)
	expect.Text(t, fmt.Sprint(testvault.Must(v.As("").Lint(t.Context(), check.Request{})).Findings), "!has no heading")
}

func TestAnAcceptedFindingStaysSoInAMergedPage(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("owner", oven, "[[nowhere]]\n")
	v.Page("owner", kiln, "Text.\n")
	v.Page("owner", "wiki/concepts/a.md", "[[oven]]\n")
	findings := testvault.Must(v.As("").Lint(t.Context(), check.Request{})).Findings
	v.Save(accepted.File, string(accepted.Of(findings).Text()))
	testvault.Must(v.As("owner").Merge(t.Context(), refactor.MergeRequest{Page: "oven", Into: "kiln"}))
	expect.Text(t, fmt.Sprint(testvault.Must(v.As("").Lint(t.Context(), check.Request{New: true})).Findings),
		"!nowhere")
}

func TestTheRenamingOfAHeadingWarnsOfNoLinkThatItMends(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for _, tree := range []string{"en", "ru"} {
		v.Save(tree+"/x/fee.md", "## Firing\n### Notes\n")
		v.Save(tree+"/y/guide.md", "[[fee#Notes]] [[fee#Firing]]\n")
	}
	move := refactor.MoveRequest{Page: "en/x/fee#Firing", To: "#Notes"}
	moved := testvault.Must(v.As("owner").Move(t.Context(), move))
	expect.Equal(t, "its own tree", v.Read("en/y/guide.md"), "[[fee#Notes#Notes]] [[fee#Notes]]\n")
	expect.Equal(t, "the other", v.Read("ru/y/guide.md"), "[[ru/x/fee#Notes]] [[ru/x/fee#Firing]]\n")
	expect.Text(t, fmt.Sprint(moved.Warnings), "!breaks")
}

func TestThePathsInABaseFollowAMove(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("n/a.md", "")
	v.Save("b.base", `filters: file.path.startsWith("n/") && file.path != "n/a.md" && file.path != "gone.md"`)
	testvault.Must(v.As("owner").Move(t.Context(), refactor.MoveRequest{Page: "n/", To: "m"}))
	expect.Text(t, v.Read("b.base"), `startsWith("m/") && file.path != "m/a.md" && file.path != "gone.md"`)
}

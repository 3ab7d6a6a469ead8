package refactor_test

import (
	"fmt"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/team/proposal"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/undo"
)

const (
	oven   = "wiki/concepts/oven.md"
	kiln   = "wiki/concepts/kiln.md"
	linker = "wiki/projects/studio.md"
)

func twoPages(t *testing.T) *testvault.Vault {
	v := testvault.English(t)
	v.Page("owner", oven, "# Big oven\nHot. ^a\n## Notes\nSee [[#Notes]].\n",
		"tags=[heat, clay]", "aliases=[Furnace]", "maker=Ann", "size=2", "created=2025-01-01", "related=[[kiln]]")
	v.Page("owner", kiln, "# Kiln\nCool. ^a\n## Notes\nFew.\n", "tags=[clay]", "size=3", "supersedes=oven")
	v.Page("owner", linker, "[[oven]] [[oven#Notes|n]] [[oven#^a]] ![[oven]] [[kiln#Notes]]\n")
	v.Now = v.Now.AddDate(0, 0, 5)
	return v
}

func TestMergeJoinsTextsAndFieldsAndMendsEveryLink(t *testing.T) {
	t.Parallel()
	v := twoPages(t)
	before := v.Files()
	result := testvault.Must(v.As("hermes").Merge(t.Context(), refactor.MergeRequest{Page: "oven", Into: "kiln"}))
	expect.Equal(t, "the first page", v.Read(oven), "")
	expect.Text(t, v.Read(kiln),
		"Few.\n\n## Big oven\nHot. ^a-2\n### Notes\nSee [[#Big oven#Notes]].\n", "title: Kiln\n", "updated: 2026-03-07",
		"tags: [clay, heat]", "aliases: [Furnace, Big oven, oven]", "maker: Ann", "size: 3", "created: 2025-01-01",
		"!supersedes: oven", "![[kiln]]")
	expect.Text(t, v.Read(linker),
		"[[kiln]] [[kiln#Big oven#Notes|n]] [[kiln#^a-2]] ![[kiln#Big oven]] [[kiln#Notes]]", "updated: 2026-03-02")
	expect.Text(t, fmt.Sprint(result.Warnings), "it keeps its own size; that of "+oven+" was: 2", "!broken")

	v.Append("owner", linker, "Later.")
	testvault.Must(v.As("owner").Undo(t.Context(), undo.Request{ID: result.ID}))
	expect.Equal(t, "the page that is back", v.Read(oven), before[oven])
	expect.Text(t, v.Read(linker), "[[oven]] [[oven#Notes|n]] [[oven#^a]] ![[oven]] [[kiln#Notes]]\nLater.")
}

func TestRefusedMerges(t *testing.T) {
	t.Parallel()
	v := twoPages(t)
	v.Save("raw/clip.md", "text\n")
	v.Save("wiki/torn.md", "---\na: b: c\n---\n")
	v.Save("wiki/a.png", "x")
	for _, c := range []struct {
		agent, page, into string
		code              fault.Code
		want              string
	}{
		{"owner", "kiln", "Kiln.md", fault.Usage, "into itself"},
		{"owner", "nowhere", "kiln", fault.NotFound, "there is no page"},
		{"owner", "clip", "kiln", fault.Invalid, "is a source"},
		{"owner", "torn", "kiln", fault.Invalid, "wiki/torn.md:2:"},
		{"owner", "a.png", "kiln", fault.Usage, "is not a note"},
		{"claude-code@studio", "studio", "kiln", fault.Denied, "may not"},
	} {
		_, err := v.As(c.agent).Merge(t.Context(), refactor.MergeRequest{Page: c.page, Into: c.into})
		expect.Refusal(t, err, c.code, c.want)
	}
}

func TestAProposedMergeMeetsTheLinksOfTheDayOfItsApproval(t *testing.T) {
	t.Parallel()
	v := twoPages(t)
	request := refactor.MergeRequest{Page: "oven", Into: "kiln", ZonedOptions: change.ZonedOptions{Propose: true}}
	proposed := testvault.Must(v.As("codex").Merge(t.Context(), request))
	v.Page("owner", "wiki/concepts/late.md", "[[oven]]\n")
	testvault.Must(v.As("owner").Approve(t.Context(), proposal.SettleRequest{ID: proposed.Proposal.ID}))
	expect.Text(t, v.Read("wiki/concepts/late.md"), "[[kiln]]")
}

func TestAHeadingIsRenamedWithItsLinks(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("n/a.md", "# A\n## Old ##\n### Inner\ntext ^b\n## Other\n[[#old]]\n")
	v.Save("n/b.md", "---\nsources: [n/a.md#Old]\n---\n[[a#Old|t]] [t](a.md#Old) [[a#Old#Inner]] "+
		"[[a#Other]] [[a#^b]]\n")
	move := func(page, to string) error {
		_, err := v.As("owner").Move(t.Context(), refactor.MoveRequest{Page: page, To: to})
		return err
	}
	v.Check(move("a#Old", "a#C# (new)"))
	v.Check(move("a#^b", "#^c"))
	expect.Equal(t, "the page", v.Read("n/a.md"), "# A\n## C# (new) ##\n### Inner\ntext ^c\n## Other\n[[#C (new)]]\n")
	expect.Text(t, v.Read("n/b.md"), "[n/a.md#C (new)]",
		"[[a#C (new)|t]] [t](a.md#C%20%28new%29) [[a#C (new)#Inner]] [[a#Other]] [[a#^c]]")
	expect.Refusal(t, move("a#Other", "a#C# (new)"), fault.Conflict, "already")
	expect.Refusal(t, move("a#Other", "b#Other"), fault.Usage, "within its page")
	expect.Refusal(t, move("a#Other", "a#"), fault.Invalid, "cannot be a heading")
	expect.Refusal(t, move("a#Gone", "a#New"), fault.NotFound, "Its headings are")
}

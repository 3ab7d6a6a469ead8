package remove_test

import (
	"fmt"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/upkeep/batch"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/remove"
)

func TestRemove(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("ops/shelf/alone.md", "[[alone]]\n")
	v.Save("ops/linked.md", "linked\n")
	v.Save("ops/cited.md", "cited\n")
	v.Save("ops/list.md", "---\nsources: [ops/cited.md]\n---\n[[linked]]\n")
	v.Save("ops/clipped.md", "clipped\n")
	v.Save("raw/clip.md", "[[clipped]]\n")
	v.Save("wiki/concepts/indexed.md", "# Indexed\n")
	v.Sync()
	for _, c := range []struct {
		name    string
		request remove.Request
		code    fault.Code
		want    string // in the refusal, or in the warnings
	}{
		{"a page that only links to itself", remove.Request{Page: "alone"}, "", "!broken"},
		{"one that only the index lists", remove.Request{Page: "indexed"}, "", "!broken"},
		{"one that only a source links to", remove.Request{Page: "clipped"}, "", "!broken"},
		{"a linked page", remove.Request{Page: "linked"}, fault.Conflict, "still linked from ops/list.md"},
		{"a cited page", remove.Request{Page: "cited"}, fault.Conflict, "or use nexus rm --force"},
		{"by force", remove.Request{Page: "linked", Force: true}, "", "in ops/list.md are now broken"},
		{"a page that has changed", remove.Request{Page: "alone", Base: "0000000"}, fault.Conflict, "has changed"},
		{"a folder", remove.Request{Page: "ops/shelf"}, fault.Usage, "ops/shelf is a folder"},
		{"nothing", remove.Request{Page: "nowhere"}, fault.NotFound, "nowhere"},
		{"a source, even by force", remove.Request{Page: "clip", Force: true}, fault.Denied, "raw/clip.md"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.request.DryRun = true
			result, err := v.As("hermes").Remove(t.Context(), c.request)
			expect.Refusal(t, err, c.code, c.want)
			if err == nil {
				expect.Text(t, fmt.Sprint(result.Warnings), c.want)
				expect.Text(t, result.Diff, c.request.Page+".md\n+++ /dev/null")
			}
		})
	}
}

func TestLinksCountAsTheWholePlanLeavesThem(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("ops/tea.md", "tea\n")
	v.Save("ops/list.md", "See [[tea]].\n")
	v.Sync()
	for name, then := range map[string]batch.Operation{
		"the link is taken out":       batch.Edit(edit.Request{Page: "list", Replace: new("[[tea]]"), With: new("")}),
		"the linking page is removed": batch.Remove(remove.Request{Page: "list"}),
		"the page is written anew":    batch.Write(edit.WriteRequest{Path: "ops/tea.md", Content: "chai\n"}),
	} {
		t.Run(name, func(t *testing.T) {
			request := batch.Request{Operations: []batch.Operation{batch.Remove(remove.Request{Page: "tea"}), then}}
			request.DryRun = true
			_, err := v.As("hermes").Apply(t.Context(), request)
			expect.Refusal(t, err, "")
		})
	}
}

func TestOnlyLinksMadeSinceAnEntryRefuse(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("ops/tea.md", "tea\n")
	beforeLink := v.Sync().ID
	v.Save("ops/list.md", "[[tea]]\n")
	afterLink := v.Sync().ID
	for _, c := range []struct {
		name, entry string
		code        fault.Code
		warnings    int
	}{
		{"a later link refuses", beforeLink, fault.Conflict, 0},
		{"an earlier one warns", afterLink, "", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := change.NewPlan(v.Snapshot(), "owner", "", v.Now)
			remove.CheckLinksSince(p, "ops/tea.md", c.entry)
			v.Check(p.Put("ops/tea.md", nil, change.Exact))
			expect.Refusal(t, p.Checks[0](p), c.code, "still linked from ops/list.md")
			expect.Equal(t, "warnings", len(p.Warnings), c.warnings)
		})
	}
}

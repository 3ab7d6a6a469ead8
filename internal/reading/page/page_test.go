package page_test

import (
	"encoding/json"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/reading/page"
	"nexus/internal/reading/query"
	"nexus/internal/service"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

func TestRead(t *testing.T) {
	t.Parallel()
	const fees = "## Fees\nNone.\n"
	const harbour = "---\ntitle: Harbour\ntags: [sea]\nsources: []\n---\n## Hours\nAll day.\n" + fees
	v := testvault.English(t)
	v.Save("wiki/harbour.md", harbour)
	v.Save("wiki/c#.md", "Sharp.\n")
	v.Save("wiki/east/gate.md", "East.\n")
	v.Save("wiki/west/gate.md", "West.\n")
	v.Save("raw/scan.png", "\xff\xfe")

	for _, c := range []struct {
		name, page, content string
		line                int
	}{
		{"by name, in any case", "Harbour", harbour, 1},
		{"by path", "wiki/harbour.md", harbour, 1},
		{"a section", "harbour#Fees", fees, 8},
		{"a wikilink", "[[harbour#Fees|the fees]]", fees, 8},
		{"a path that holds a #", "wiki/c#.md", "Sharp.\n", 1},
		{"an attachment", "scan.png", "\xff\xfe", 1},
		{"a dot file", ".gitignore", v.Read(".gitignore"), 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := testvault.Must(v.As("").Read(t.Context(), page.ReadRequest{Page: c.page}))
			expect.Equal(t, "content", got.Content, c.content)
			expect.Equal(t, "line", got.Line, c.line)
			expect.Equal(t, "rev, of the whole file", got.Rev, note.Rev([]byte(v.Read(got.Path))))
		})
	}
	t.Run("a field is a string or an array", func(t *testing.T) {
		got := testvault.Must(v.As("").Read(t.Context(), page.ReadRequest{Page: "harbour#Fees"}))
		fields := string(testvault.Must(json.Marshal(got.Fields)))
		expect.Equal(t, "fields", fields, `{"sources":[],"tags":["sea"],"title":"Harbour"}`)
	})

	for _, c := range []struct {
		name    string
		door    service.Door
		request page.ReadRequest
		code    fault.Code
		words   string
	}{
		{"no such page", service.CommandLine, page.ReadRequest{Page: "zzz"}, fault.NotFound, "zzz"},
		{"no such heading", service.CommandLine, page.ReadRequest{Page: "harbour#Zzz"}, fault.NotFound, "harbour.md: "},
		{"two of a name", service.CommandLine, page.ReadRequest{Page: "gate"}, fault.Usage, "wiki/west/gate.md"},
		{
			"bytes as text",
			service.LocalMCP, page.ReadRequest{Page: "scan.png", AsText: true}, fault.Invalid, "not UTF-8",
		},
		{"a dot file over HTTP", service.HTTP, page.ReadRequest{Page: ".gitignore"}, fault.Denied, "no dot file"},
		{"but not a policy", service.HTTP, page.ReadRequest{Page: ".agents/codex.md"}, "", ""},
	} {
		t.Run("refuses "+c.name, func(t *testing.T) {
			s := v.As("")
			s.Door = c.door
			_, err := s.Read(t.Context(), c.request)
			expect.Refusal(t, err, c.code, c.words)
		})
	}
}

func TestList(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("SCHEMA.md", strings.Replace(v.Read("SCHEMA.md"), "min_links: 2", "ignore: [wiki/ignored.md]", 1))
	v.Save("wiki/a.md", "---\ntype: concept\nstatus: draft\ntags: [ai/agents]\nagent: codex\n"+
		"updated: 2026-03-01\n---\n")
	v.Save("wiki/b.md", "---\ntype: entity\nstatus: active\nagent: hermes\nupdated: 2026-02-01\n---\n")
	v.Save("wiki/ignored.md", "Text.\n")
	v.Save("raw/clip.md", "---\ntags: [ai]\n---\n")
	v.Save("raw/scan.png", "PNG")

	by := func(f query.Filter) page.ListRequest { return page.ListRequest{Filter: f} }
	ai := query.Filter{Tags: []string{"ai"}}
	for _, c := range []struct {
		name    string
		request page.ListRequest
		want    string
		total   int
	}{
		{"the wiki's pages", page.ListRequest{}, "a b", 2},
		{"a limit leaves the total", page.ListRequest{Limit: 1}, "a", 2},
		{"a type", by(query.Filter{Types: []string{"entity"}}), "b", 1},
		{"either status", by(query.Filter{Statuses: []string{"draft", "active"}}), "a b", 2},
		{"a tag and those under it", by(ai), "a", 1},
		{"an agent", by(query.Filter{By: []string{"hermes"}}), "b", 1},
		{"an age", by(query.Filter{Since: "1d"}), "a", 1},
		{"any note in a folder", by(query.Filter{In: []string{"raw"}}), "clip", 1},
		{"any note at all", page.ListRequest{Filter: ai, All: true}, "clip a", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			listing := testvault.Must(v.As("").List(t.Context(), c.request))
			var names []string
			for _, p := range listing.Pages {
				names = append(names, filename.Stem(p.Path))
			}
			expect.Equal(t, "pages", strings.Join(names, " "), c.want)
			expect.Equal(t, "total", listing.Total, c.total)
		})
	}
	_, err := v.As("").List(t.Context(), by(query.Filter{Since: "soon"}))
	expect.Refusal(t, err, fault.Usage, "soon")
}

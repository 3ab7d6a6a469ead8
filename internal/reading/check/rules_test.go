package check_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/memory/lesson"
	"nexus/internal/reading/check"
	"nexus/internal/team/say"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/outside"
)

const smallSchema = "```yaml nexus\n" + `format: 1
timezone: UTC
fields: {summary: text, status: "text?", tags: "tags?", sources: "sources?", owner: "agent?", due: "date?"}
types:
  poll: {open: boolean, votes: number, held: date, host: agent, voters: list, kind: [secret, public]}
tags: [maps, ai]
ignore: [wiki/ignored/**]
` + "```\n"

// token is made of parts, so that this file holds no credential.
var token = "ghp_" + strings.Repeat("aB3dE6gH9", 4)

// page returns a note whose fields start on line 3.
func page(body string, fields ...string) string {
	return strings.Join(slices.Concat([]string{"---", "summary: In short"}, fields, []string{"---", body}), "\n")
}

func vaultWith(t *testing.T, files map[string]string) *testvault.Vault {
	t.Helper()
	v := testvault.English(t)
	v.Save("SCHEMA.md", smallSchema)
	for path, text := range files {
		v.Save(path, text)
	}
	return v
}

// said returns what a rule says of a file, each finding as "LINE: MESSAGE".
func said(findings []fault.Finding, rule, path string) (lines []string) {
	for _, f := range findings {
		if f.Rule == rule && f.Path == path {
			lines = append(lines, fmt.Sprintf("%d: %s", f.Line, f.Message))
		}
	}
	return lines
}

// neighbours are the files that the cases refer to.
var neighbours = map[string]string{
	"wiki/harbour.md":     page("## Opening hours\nAll day. ^always\n", "aliases: [The Port, Docks]"),
	"wiki/east/gate.md":   page("# East\n"),
	"wiki/west/gate.md":   page("# West\n"),
	"wiki/pointer.md":     page("[[linked]]\n"),
	"wiki/original.md":    page("", "title: Twin", "aliases: [Double]"),
	"raw/tide-table.md":   "Tides.\n",
	"plans/2026-03-01.md": "[[only-planned]]\n",
	".agents/ada.md":      "---\nstatus: retired\nsuccessor: codex\n---\n",
	".agents/bob.md":      "---\nstatus: retired\n---\n",
	"ops/lessons/a.md":    "---\nwrong: [nautical miles]\n---\nSay kilometres, not nautical miles\n",
	"ops/lessons/b.md":    "---\nwrong: [left bank]\nin: wiki/east\n---\nIt is the right bank\n",
	"ops/lessons/c.md":    "---\nwrong: [old advice]\nstatus: retired\n---\nGone\n",
}

type fileCase struct {
	name, path, text string
	want             []string
}

var fileCases = map[string][]fileCase{
	"unreadable": {
		{"a note that is not UTF-8", "wiki/latin.md", "ok\ncaf\xe9\n", []string{"2: the text is not UTF-8"}},
		{"an attachment need not be text", "wiki/photo.png", "\xe9\x00", nil},
	},
	"frontmatter": {
		{"none at all", "wiki/bare.md", "Text.\n", []string{"1: the page has no frontmatter; it needs summary"}},
		{"none outside the wiki", "ops/bare.md", "Text.\n", nil},
		{"none in an ignored page", "wiki/ignored/bare.md", "Text.\n", nil},
		{"malformed", "wiki/malformed.md", "---\nsummary: [\n---\n", []string{"YAML"}},
		{"a blank field", "wiki/blank.md", "---\nsummary: ' '\n---\n", []string{
			"2: summary is missing; add summary: TEXT",
		}},
		{"a blank optional field", "wiki/optional.md", page("", "due:"), nil},
		{"the fields of a type, each with an example", "wiki/poll.md", page("", "type: poll"), []string{
			"add open: true or false", "add votes: NUMBER", "add held: YYYY-MM-DD", "add host: NAME",
			"add voters: []", "add kind: one of secret, public",
		}},
		{"nested YAML", "wiki/nested.md", page("", "due: {a: b}"), []string{"3: due holds nested YAML"}},
		{"a list for a value", "wiki/list.md", page("", "due: [a, b]"), []string{"3: due takes one value, not a list"}},
		{"a value of another type", "wiki/date.md", page("", "due: soon"), []string{`3: due: "soon"`}},
		{"an unknown agent", "wiki/who.md", page("", "owner: zed"), []string{`3: owner: there is no agent "zed"`}},
		{"an agent in another case", "wiki/case.md", page("", "owner: Codex"), nil},
		{"a reserved agent", "wiki/reserved.md", page("", "owner: external"), nil},
		{"a malformed policy", ".agents/odd.md", "---\nwrite: [\n---\n", []string{"YAML"}},
	},
	"unknown-tag": {
		{"a slip", "wiki/slip.md", page("", "tags: [mapss]"), []string{`3: the tag "mapss" is not`}},
		{"in the text", "wiki/inline.md", page("#cooking\n"), []string{"use one of maps, ai, or have the owner"}},
		{"under a known one", "wiki/subtag.md", page("#ai/agents\n"), nil},
	},
	"missing-source": {
		{"in the field", "wiki/s1.md", page("", "sources: [raw/zzz.md]"), []string{
			`3: the source "raw/zzz.md" names no file; ingest it first and cite the path that it gets, or give a URL`,
		}},
		{"in a citation", "wiki/s2.md", page("So.^[raw/tide_table.md]\n"), []string{
			`4: the citation "raw/tide_table.md" names no file; did you mean raw/tide-table.md?`,
		}},
		{"a file and a URL", "wiki/s3.md", page("", "sources: [raw/tide-table.md, https://example.com]"), nil},
	},
	"secret": {
		{"a token", "ops/key.md", "\n" + token + "\n", []string{"2: this line holds "}},
	},
	"merge-conflict": {
		{"markers", "ops/m.md", "\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", []string{"2: git's conflict markers"}},
		{"a copy", "ops/m (Conflicted Copy).md", "x\n", []string{"1: this is a conflict copy"}},
	},
	"broken-link": {
		{"to nothing", "ops/b1.md", "[[zzz]]", []string{"1: [[zzz]] names no file; create it, or mend the link"}},
		{"a slip", "ops/b2.md", "[[harbuor]]", []string{"did you mean [[harbour]]?"}},
		{"by an alias", "ops/b3.md", "[[The Port]]", []string{"write [[harbour|The Port]]"}},
		{"in code or a comment", "ops/b4.md", "`[[zzz]]` %% [[zzz]] %%", nil},
		{"in a source", "raw/b5.md", "[[zzz]]", nil},
		{"in a dated note", "plans/2026-02-01.md", "[[zzz]]", nil},
		{"in the sources field, which has its own rule", "wiki/b6.md", page("", `sources: ["[[zzz]]"]`), nil},
	},
	"broken-anchor": {
		{"a heading", "ops/a1.md", "[[harbour#Fees]]", []string{`1: wiki/harbour.md has no heading "Fees"`}},
		{"a block", "ops/a2.md", "[[harbour#^never]]", []string{`wiki/harbour.md has no block "^never"`}},
		{"a slip", "ops/a3.md", "[[harbour#Opening hour]]", []string{`hour"; did you mean #Opening hours?`}},
		{"both there", "ops/a4.md", "[[harbour#Opening hours]] [[harbour#^always]]", nil},
	},
	"ambiguous-link": {
		{"two fit", "ops/g1.md", "[[gate]]", []string{
			"1: [[gate]] fits wiki/east/gate.md, wiki/west/gate.md equally; write the path, as in [[wiki/east/gate]]",
		}},
		{"one is in the note's folder", "wiki/east/g2.md", page("[[gate]]"), nil},
	},
	"orphan": {
		{"linked", "wiki/linked.md", page(""), nil},
		{"linked by itself", "wiki/self.md", page("[[self]]"), []string{"1: no other note links here"}},
		{"linked from a dated note", "wiki/only-planned.md", page(""), []string{"1: no other note links here"}},
		{"hand-offs", "wiki/projects/p/p-handoffs.md", page(""), nil},
	},
	"few-links": {
		{"one note twice", "wiki/f1.md", page("[[harbour]] [[harbour]]"), []string{
			"1: it links to 1 other note, and the schema asks for 2",
		}},
		{"two notes", "wiki/f2.md", page("[[harbour]] [[pointer]]"), nil},
	},
	"duplicate": {
		{"a title", "wiki/d1.md", page("", "title: TWIN"), []string{
			`3: wiki/original.md also goes by the title "twin"`,
		}},
		{"an alias", "wiki/d2.md", page("", "aliases: [Docks]"), []string{`harbour.md also goes by the alias "docks"`}},
		{"a translation", "wiki/d3.md", page("", "title: Double", "lang: ru"), nil},
	},
	"index-drift": {
		{"a page that is not listed", "wiki/new.md", page(""), []string{
			"1: the page is missing from index.md; nexus sync",
		}},
		{"a page that is gone", "index.md", "<!-- nexus:begin -->\n- [[zzz]]\n<!-- nexus:end -->\n", []string{
			"2: it lists zzz, which is gone; nexus sync removes it",
		}},
	},
	"contested": {
		{"an objection", "wiki/c1.md", page("", `objections: ["ab12cd34 · codex · 2026-03-01 · Too slow"]`), []string{
			"3: codex objects: Too slow",
		}},
	},
	"lesson": {
		{"once a line", "ops/l1.md", "\nNautical miles, nautical miles.\nnautical miles\n", []string{
			`2: it says "nautical miles", which was corrected: Say kilometres`, "3: it says",
		}},
		{"the lesson quoted", "ops/l2.md", "Say kilometres, not nautical miles\n", nil},
		{"in a source", "raw/l3.md", "nautical miles\n", nil},
		{"in generated text", "ops/l4.md", "<!-- nexus:begin -->\nnautical miles\n<!-- nexus:end -->\n", nil},
		{"inside the lesson's folder", "wiki/east/l5.md", page("left bank"), []string{`4: it says "left bank"`}},
		{"outside it", "wiki/west/l6.md", page("left bank"), nil},
		{"a retired lesson", "ops/l7.md", "old advice\n", nil},
	},
	"retired-agent": {
		{"an owner", "wiki/r1.md", page("", "owner: ada"), []string{
			"3: its owner is ada, who is retired; give it to codex",
		}},
		{"an assignee", "ops/tasks/r2.md", "---\nassignee: bob\n---\nAsk bob.\n", []string{
			"give it to an active agent",
		}},
		{"a sentence that gives work", "wiki/r3.md", page("Ask Ada.\nСпроси ada.\n"), []string{
			"4: it routes work to ada, who is retired; name codex instead", "5: it routes work",
		}},
		{"a sentence that does not", "wiki/r4.md", page("Ada wrote this.\n"), nil},
		{"any mention in a procedure", "ops/r5.md", "Ada wrote this.\n", []string{"1: it routes work to ada"}},
		{"a longer word or a path", "ops/r6.md", "Ask the adapter in notes/ada.\n", nil},
		{"a page that is not worked from", "wiki/r7.md", page("Ask ada.\n", "status: superseded"), nil},
	},
}

func expectSaid(t *testing.T, got, want []string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("\n got %q\nwant %q", got, want)
	}
	for i := range got {
		expect.Text(t, got[i], want[i])
	}
}

func TestRulesOfFiles(t *testing.T) {
	t.Parallel()
	files := maps.Clone(neighbours)
	for _, cases := range fileCases {
		for _, c := range cases {
			files[c.path] = c.text
		}
	}
	snap := vaultWith(t, files).Snapshot()
	findings := testvault.Must(check.Run(snap))
	for rule, cases := range fileCases {
		for _, c := range cases {
			t.Run(rule+"/"+c.name, func(t *testing.T) { expectSaid(t, said(findings, rule, c.path), c.want) })
		}
	}
	t.Run("a second run, with what the first has cached, finds the same", func(t *testing.T) {
		expect.Equal(t, "findings", fmt.Sprint(testvault.Must(check.Run(snap))), fmt.Sprint(findings))
	})
	t.Run("a lesson's contradictions are those of its own phrases", func(t *testing.T) {
		found := check.Contradictions(snap, lesson.Lesson{Wrong: []string{"left bank"}})
		expect.Equal(t, "count", len(found), 1)
		expectSaid(t, said(found, "lesson", "wiki/east/l5.md"), []string{"left bank"})
	})
}

func TestANewLessonIsLookedForInNotesThatWereCleared(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, map[string]string{"ops/lessons/a.md": neighbours["ops/lessons/a.md"], "ops/n.md": "Ten knots.\n"})
	expectSaid(t, said(testvault.Must(check.Run(v.Snapshot())), "lesson", "ops/n.md"), nil)
	v.Save("ops/lessons/b.md", "---\nwrong: [ten knots]\n---\nIt is nine\n")
	expectSaid(t, said(testvault.Must(check.Run(v.Snapshot())), "lesson", "ops/n.md"), []string{"It is nine"})
}

// The files are in a draft, since not every disk could hold them.
func TestNamesThatAnotherSystemRefuses(t *testing.T) {
	t.Parallel()
	draft := testvault.English(t).Snapshot().Draft()
	for _, path := range []string{"ops/what?.md", "ops/Note.md", "ops/note.md", "ops/Dir/a.md", "ops/dir/b.md"} {
		draft.Put(path, []byte("Text.\n"))
	}
	findings := testvault.Must(check.Run(draft.Snapshot))
	for path, want := range map[string][]string{
		"ops/what?.md": {"; rename it, say to ops/what"},
		"ops/Note.md":  nil,
		"ops/note.md":  {"ops/Note.md and ops/note.md are one name on Windows and macOS"},
		"ops/dir/b.md": {"ops/Dir/ and ops/dir/ are one name"},
	} {
		t.Run(path, func(t *testing.T) { expectSaid(t, said(findings, "file-name", path), want) })
	}
}

func TestChangesBehindNexus(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for _, name := range []string{"kept", "changed", "uncited", "renamed"} {
		v.Save("raw/"+name+".md", "The source "+name+".\n")
	}
	testvault.Must(v.As("hermes").Write(t.Context(), edit.WriteRequest{Path: "raw/removed.md", Content: "Text.\n"}))
	v.Page("hermes", "wiki/citer.md", "Text.\n", "type=concept", "sources=raw/changed.md")
	v.Sync()
	reworded := testvault.Must(v.As("codex").Say(t.Context(), say.Request{Text: "First words"})).ID
	before := v.Read("log.md")
	gone := testvault.Must(v.As("codex").Say(t.Context(), say.Request{Text: "Last words"})).ID

	v.Save("log.md", strings.Replace(before, "First words", "Other words", 1))
	v.Save("raw/changed.md", "Another text.\n")
	v.Save("raw/uncited.md", "A clip may be tidied until a page cites it.\n")
	v.Check(os.Remove(filepath.Join(v.Root, "raw/removed.md")))
	v.Check(os.Rename(filepath.Join(v.Root, "raw/renamed.md"), filepath.Join(v.Root, "raw/new-name.md")))
	v.Save(".agents/codex.md", "---\nwrite: ['**']\n---\n")
	v.Save(".agents/extra.md", "---\nwrite: ['**']\n---\n")
	v.Check(os.Remove(filepath.Join(v.Root, ".agents/antigravity.md")))

	findings := testvault.Must(check.Run(v.Snapshot()))
	for _, c := range []struct {
		rule, path string
		want       []string
	}{
		{"raw-modified", "raw/kept.md", nil},
		{"raw-modified", "raw/renamed.md", nil},
		{"raw-modified", "raw/uncited.md", nil},
		{"raw-modified", "raw/changed.md", []string{"the source was changed outside Nexus; restore rev "}},
		{"raw-modified", "raw/removed.md", []string{"the source was removed outside Nexus; restore rev "}},
		{"zone-violation", "SCHEMA.md", nil},
		{"zone-violation", ".agents/codex.md", []string{
			"it was changed outside Nexus; if the owner stands by that, run nexus accept .agents/codex.md",
		}},
		{"zone-violation", ".agents/extra.md", []string{"it was added outside Nexus"}},
		{"zone-violation", ".agents/antigravity.md", []string{"it was removed outside Nexus"}},
	} {
		t.Run(c.rule+"/"+c.path, func(t *testing.T) { expectSaid(t, said(findings, c.rule, c.path), c.want) })
	}
	t.Run("log-rewritten", func(t *testing.T) {
		text := strings.Join(said(findings, "log-rewritten", "log.md"), "\n")
		expect.Text(t, text, reworded+" was reworded; restore it from commit", gone+" is gone", "nexus accept log.md")
	})
	t.Run("what the owner accepts is no finding", func(t *testing.T) {
		const path = "raw/changed.md"
		testvault.Must(v.As("owner").Accept(t.Context(), outside.AcceptRequest{Paths: []string{path}}))
		expectSaid(t, said(testvault.Must(check.Run(v.Snapshot())), "raw-modified", path), nil)
	})
}

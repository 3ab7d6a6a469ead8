package ingest_test

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/sample"
	"nexus/internal/fixture/testvault"
	"nexus/internal/service"
	"nexus/internal/upkeep/ingest"
)

func piped(name, content string) ingest.Request { return ingest.Request{Name: name, Content: content} }

func TestHowASourceIsStored(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const dated = "raw/2026-03-02-"
	for _, c := range []struct {
		name           string
		request        ingest.Request
		note, original string
		want           []string // in the note
	}{
		{
			"what is piped in is Markdown, and gains its provenance", piped("", "---\nauthor: Ann\n---\n# Tea\n"),
			dated + "stdin.md", "",
			[]string{"---\nauthor: Ann\nsource_file: stdin\ningested: 2026-03-02\nsha256: ", "---\n# Tea\n"},
		},
		{"a name is dated and made a slug", piped("AGENTS Guide.md", "guide\n"), dated + "agents-guide.md", "", nil},
		{"a taken name gets a number", piped("agents-guide.md", "other\n"), dated + "agents-guide-2.md", "", nil},
		{
			"another vault's provenance is kept", piped("old.md", "---\ningested: 2020-01-01\n---\nold\n"),
			dated + "old.md", "",
			[]string{"original_ingested: 2020-01-01\n", "\ningested: 2026-03-02\n"},
		},
		{
			"plain text has no fields of its own", piped("plain.txt", "---\nkey: value\n---\nplain\n"),
			dated + "plain.md", "",
			[]string{"\n---\n---\nkey: value\n---\nplain\n"},
		},
		{
			"code is kept, and quoted in a note beside it", piped("run.py", "print(1)\n"),
			dated + "run.md", dated + "run.py",
			[]string{"Original: [[" + dated + "run.py", "```py\nprint(1)\n```"},
		},
		{"a picture is not quoted", piped("cup.svg", "<svg/>"), dated + "cup.md", dated + "cup.svg", []string{"!<svg"}},
		{"bytes of no known type", piped("blob", "\x00\x01\x02"), dated + "blob.md", dated + "blob.bin", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			stored := testvault.Must(v.As("hermes").Ingest(t.Context(), c.request)).Sources[0]
			expect.Equal(t, "the note", stored.Path, c.note)
			expect.Equal(t, "the original", stored.Original, c.original)
			expect.Text(t, v.Read(stored.Path), c.want...)

			c.request.Name = "again" + path.Ext(c.request.Name)
			again := testvault.Must(v.As("hermes").Ingest(t.Context(), c.request))
			want := ingest.Stored{Path: c.note, Origin: c.request.Name, Duplicate: true}
			expect.Equal(t, "the same content under another name", again.Sources, []ingest.Stored{want})
			expect.Equal(t, "its entry", again.ID, "")
		})
	}
}

func TestRefusedSources(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	emptyFolder := t.TempDir()
	naming := func(source string) ingest.Request { return ingest.Request{Sources: []string{source}} }
	madeUpKey := "AKIA" + strings.Repeat("Q", 16)
	for _, c := range []struct {
		name, agent string
		door        service.Door
		request     ingest.Request
		code        fault.Code
		want        string
	}{
		{name: "nothing", code: fault.Usage, want: "give either source or content"},
		{
			name: "both", request: ingest.Request{Sources: []string{emptyFolder}, Content: "x"},
			code: fault.Usage, want: "give either source or content",
		},
		{name: "no standard input", request: naming("-"), code: fault.Usage, want: "give either source or content"},
		{
			name: "an empty one", request: ingest.Request{Sources: []string{"-"}, Stdin: strings.NewReader("")},
			code: fault.Invalid, want: "stdin is empty",
		},
		{
			name: "a file that is not there", request: naming(filepath.Join(emptyFolder, "gone")),
			code: fault.NotFound, want: "there is no file",
		},
		{name: "an empty folder", request: naming(emptyFolder), code: fault.Invalid, want: "no file that can be taken"},
		{
			name: "a credential", request: piped("keys.md", "first\n"+madeUpKey),
			code: fault.Invalid, want: "keys.md:2: this line holds",
		},
		{
			name: "a server's file, over HTTP", door: service.HTTP, request: naming(emptyFolder),
			code: fault.Denied, want: "no file of the server can be named",
		},
		{
			name: "an agent without the zone, whose text is kept", agent: "codex", request: piped("", "tea"),
			code: fault.Denied, want: "Your text is kept in",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := v.As(cmp.Or(c.agent, "hermes"))
			s.Door = c.door
			_, err := s.Ingest(t.Context(), c.request)
			expect.Refusal(t, err, c.code, c.want)
		})
	}
}

func TestAFolderKeepsItsShape(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	elsewhere := &testvault.Vault{T: t, Root: t.TempDir()}
	for file, text := range map[string]string{
		"Clips/a.md":        "first\n",
		"Clips/deep/b.md":   "second\n",
		"Clips/twin.md":     "first\n",
		"Clips/empty.md":    "",
		"Clips/.hidden.md":  "hidden\n",
		"Clips/.cache/c.md": "cached\n",
	} {
		elsewhere.Save(file, text)
	}
	request := ingest.Request{Sources: []string{filepath.Join(elsewhere.Root, "Clips")}}
	result := testvault.Must(v.As("hermes").Ingest(t.Context(), request))
	expect.Equal(t, "sources", result.Sources, []ingest.Stored{
		{Path: "raw/clips/2026-03-02-a.md", Origin: "Clips/a.md"},
		{Path: "raw/clips/deep/2026-03-02-b.md", Origin: "Clips/deep/b.md"},
		{Path: "raw/clips/2026-03-02-a.md", Origin: "Clips/twin.md", Duplicate: true},
	})
	expect.Text(t, fmt.Sprint(result.Warnings), "skipped: Clips/empty.md is empty")
}

func TestAClaimedDigestIsNoDuplicate(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const text = "the real words\n"
	v.Save("raw/claim.md", fmt.Sprintf("---\nsha256: %x\n---\nother words\n", sha256.Sum256([]byte(text))))
	stored := testvault.Must(v.As("hermes").Ingest(t.Context(), piped("real.md", text))).Sources
	expect.Equal(t, "sources", stored, []ingest.Stored{{Path: "raw/2026-03-02-real.md", Origin: "real.md"}})
}

func TestAnOriginalAndItsNoteAreCitedAsOne(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	stored := testvault.Must(v.As("hermes").Ingest(t.Context(), piped("run.py", "print(1)\n"))).Sources[0]
	v.Page("hermes", "wiki/concepts/a.md", "# A\n", "sources="+stored.Path)
	v.Page("hermes", "wiki/concepts/b.md", "# B\n", "sources="+stored.Original)
	snap := v.Snapshot()
	for _, file := range []string{stored.Path, stored.Original} {
		expect.Equal(t, "the companion of "+file, ingest.Companion(snap, snap.File(file)).Path, stored.Path)
		expect.Equal(t, "pages that cite "+file, len(ingest.Citers(snap, snap.File(file))), 2)
	}
}

func TestAProposalDropsWhatHasComeInSince(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	contents := map[string]string{"talk.md": "talk\n", "run.py": "print(1)\n", "new.md": "new\n"}
	proposed := change.NewPlan(v.Snapshot(), "owner", "", v.Now)
	for name, content := range contents {
		source := &ingest.Source{Name: name, Data: []byte(content)}
		v.Check(source.Prepare(t.Context(), ""))
		testvault.Must(ingest.Batch{source}.Plan(proposed))
	}
	for _, name := range []string{"talk.md", "run.py"} {
		testvault.Must(v.As("hermes").Ingest(t.Context(), piped("other-"+name, contents[name])))
	}

	approved := change.NewPlan(v.Snapshot(), "owner", "", v.Now)
	for _, step := range proposed.Steps() {
		v.Check(approved.Put(step.Path, step.New, change.Exact))
	}
	v.Check(ingest.DropDuplicates(approved))
	var left []string
	for _, step := range approved.Steps() {
		left = append(left, step.Path)
	}
	expect.Equal(t, "files left in the plan", left, []string{"raw/2026-03-02-new.md"})
}

func TestWhateverGivesNoTextOrNotAllSaysSo(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for _, c := range []struct{ name, content, rule, why string }{
		{"empty.docx", sample.Word("<w:p/>"), "no-text", "the document has no text"},
		{"torn.xlsx", "PK\x03\x04torn", "no-text", "it is damaged"},
		{"locked.docx", "\xD0\xCF\x11\xE0\x00", "no-text", "it has a password"},
		{"old.doc", "\xD0\xCF\x11\xE0\x01", "no-text", "save it as .docx"},
		{"photo.png", "\x89PNG\x00", "no-text", "takes no text from .png"},
		{"legacy.csv", "\xd7\xe0\xe9;1\n", "no-text", "not UTF-8"},
		{"long.csv", strings.Repeat("one,two\n", 140_000), "partial-text", "only the first MiB"},
		{"undeclared.html", "<p>\xd7\xe0\xe9", "partial-text", "names no encoding"},
	} {
		result := testvault.Must(v.As("hermes").Ingest(t.Context(), piped(c.name, c.content)))
		expect.Text(t, fmt.Sprint(result.Warnings), c.rule, c.why)
		expect.Text(t, v.Read(result.Sources[0].Path), c.why)
		expect.Equal(t, "the original of "+c.name, v.Read(result.Sources[0].Original), c.content)
	}
}

func TestTheEndOfANameIsNotAlwaysItsType(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for name, want := range map[string]string{
		"2401.12345v2":    "raw/2026-03-02-2401.12345v2.docx",
		"Notes. Part one": "raw/2026-03-02-notes-part-one.docx",
		"renamed.doc":     "raw/2026-03-02-renamed.docx",
	} {
		content := sample.Word("<w:p><w:r><w:t>" + name + "</w:t></w:r></w:p>")
		stored := testvault.Must(v.As("hermes").Ingest(t.Context(), piped(name, content))).Sources[0]
		expect.Equal(t, name, stored.Original, want)
	}
}

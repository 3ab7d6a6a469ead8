package logfile_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
)

func sample() *logfile.Entry {
	return &logfile.Entry{
		ID:         "0123456789ab",
		Time:       time.Date(2026, 3, 2, 9, 14, 3, 0, time.FixedZone("", 3*3600)),
		Agent:      "claude-code",
		Action:     "write",
		Message:    "Record the choice",
		Project:    "atlas",
		ApprovedBy: "owner",
		Changes: []logfile.Change{
			{Kind: logfile.Created, Path: "wiki/a.md", New: "aaaaaaaaaaaa"},
			{Kind: logfile.Changed, Path: "wiki/b.md", Old: "bbbbbbbbbbbb", New: "cccccccccccc", Added: 3, Removed: 1},
			{Kind: logfile.Moved, From: "c.md", Path: "d.md", Old: "dddddddddddd", New: "dddddddddddd"},
			{Kind: logfile.Generated, Path: "index.md"},
		},
	}
}

// The text is the format, and commits hold a sum of it. It never changes.
func TestFormat(t *testing.T) {
	want := strings.ReplaceAll(`## [2026-03-02] write | Record the choice
- 09:14:03+03:00 · claude-code · id '0123456789ab' · project 'atlas' · approved by 'owner'
- created 'wiki/a.md' '..aaaaaaaaaaaa'
- changed 'wiki/b.md' 'bbbbbbbbbbbb..cccccccccccc' (+3 -1)
- moved 'c.md' → 'd.md' 'dddddddddddd..dddddddddddd'
- generated 'index.md'
`, "'", "`")
	if got := sample().Format(); got != want {
		t.Fatalf("got\n%s\nwant\n%s", got, want)
	}
	saved := "\uFEFF# Log\r\n\r\n" + strings.ReplaceAll(want, "\n", " \r\n") + "A remark that someone added"
	if entries := logfile.Parse(saved, time.UTC); len(entries) != 1 || !entries[0].HasSum(sample().Sum()) {
		t.Fatalf("%q came back as %+v, want one entry with the same sum", saved, entries)
	}
}

func TestNoMessageOrPathForgesAnEntry(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"\n", "\r", "## [2026-01-01] say | x", "- created `x` `..aaaaaaaaaaaa`",
		"`", " ", " · ", " → ", ">", "\\", "я", "|", "\u2028", "\"", "…",
	}), 1, 8)
	rapid.Check(t, func(t *rapid.T) {
		e := sample()
		e.Message = note.Tidy("m" + strings.Join(pieces.Draw(t, "message"), ""))
		e.Changes[0].Path = strings.Join(pieces.Draw(t, "path"), "") + ".md"
		got := logfile.Parse(e.Format(), time.UTC)
		if len(got) != 1 || len(got[0].Changes) != 4 {
			t.Fatalf("%s\ncame back as %+v, want one entry of four changes", e.Format(), got)
		}
		if got[0].Changes[0].Path != e.Changes[0].Path || got[0].Message != e.Message || got[0].Sum() != e.Sum() {
			t.Fatalf("%s\ncame back as %+v", e.Format(), got)
		}
	})
}

func TestOtherToolsEntries(t *testing.T) {
	entries := logfile.Parse("## [2026-01-03] ingest | A\ntext\n## 2026-01-02 — B\n\n# Older\n", time.UTC)
	entries = append(entries, logfile.Parse("- 2026-01-01: C\n", time.UTC)...)
	var got string
	for _, e := range entries {
		got += e.Time.Format("02") + e.Message
	}
	if got != "03A02B01C" {
		t.Fatalf("got the days and messages %q, want 03A02B01C", got)
	}
}

func TestEveryPartOfAnEntryIsReadBack(t *testing.T) {
	for name, fill := range map[string]func(*logfile.Entry){
		"an addressee":      func(e *logfile.Entry) { e.For = "codex/one" },
		"a moved folder":    func(e *logfile.Entry) { e.Folders = []logfile.Folder{{From: "a b", To: "в"}} },
		"no change":         func(e *logfile.Entry) { e.Changes = []logfile.Change{} },
		"several lines":     func(e *logfile.Entry) { e.Message = "First\n\n- second" },
		"a long message":    func(e *logfile.Entry) { e.Message = strings.Repeat("я", 300) },
		"a name of no text": func(e *logfile.Entry) { e.Project = "a\xff" },
	} {
		e := sample()
		fill(e)
		read := logfile.Parse(e.Format(), time.UTC)
		got, _ := json.Marshal(read)
		want, _ := json.Marshal([]*logfile.Entry{e})
		if string(got) != string(want) || !read[0].HasSum(e.Sum()) {
			t.Errorf("with %s: got %s, want %s and the same sum", name, got, want)
		}
	}
}

func TestAnEditOfWhatAnEntrySaysChangesItsSum(t *testing.T) {
	for _, said := range []string{"choice", "claude-code", "09:14", "wiki/b.md", "cccccccccccc", "owner"} {
		edited := strings.Replace(sample().Format(), said, said[:len(said)-1]+"0", 1)
		if logfile.Parse(edited, time.UTC)[0].HasSum(sample().Sum()) {
			t.Errorf("with %q edited the sum is the same, want another", said)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample().Format() + "\n> quoted\n## 2026-01-02 — other\n- 2026-01-01 bullet\n")
	f.Fuzz(func(t *testing.T, text string) {
		added := sample()
		added.ID = "fedcba987654"
		before := logfile.Parse(text, time.UTC)
		after := logfile.Parse(string(logfile.Append([]byte(text), added)), time.UTC)
		if len(after) != len(before)+1 || after[len(before)].Sum() != added.Sum() {
			t.Fatalf("%d entries became %d", len(before), len(after))
		}
	})
}

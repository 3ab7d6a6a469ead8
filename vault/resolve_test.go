package vault_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"nexus/internal/fixture/testvault"
)

func TestWhichFileALinkNames(t *testing.T) {
	v := testvault.English(t)
	for _, path := range []string{
		"Root.md", "a/Root.md", "a/b/Note.md", "c/Note.md", "x/Tie.md", "y/Tie.md",
		"v2.1.md", "pic.png", "pic.png.md", ".trash/Old.md",
	} {
		v.Save(path, "---\naliases: [Alias]\n---\n")
	}
	snap := v.Snapshot()
	for _, c := range []struct{ from, name, want string }{
		{"a/n.md", "Root", "Root.md"},
		{"a/n.md", "./Root", "a/Root.md"},
		{"a/b/n.md", "../root", "a/Root.md"},
		{"c/n.md", "./Root", ""},
		{"n.md", "b/Note", "a/b/Note.md"},
		{"a/b/n.md", "Note", "a/b/Note.md"},
		{"z/n.md", "note", "c/Note.md"},
		{"z/n.md", "Tie", "x/Tie.md"},
		{"n.md", "v2.1", "v2.1.md"},
		{"n.md", "pic.png", "pic.png"},
		{"n.md", "Alias", ""},
		{"n.md", "Old", ""},
		{"n.md", "ote", ""},
	} {
		file, tied := snap.Resolve(c.from, c.name)
		got := pathOf(file)
		if got != c.want || (len(tied) > 0) != (c.name == "Tie") {
			t.Errorf("[[%s]] in %s is %q with %d tied, want %q", c.name, c.from, got, len(tied), c.want)
		}
	}
}

func TestWhatAnEntryOfSourcesNames(t *testing.T) {
	t.Parallel()
	snap := vaultWith(t, files{"raw/talks/a.md": ""}).Snapshot()
	for _, c := range []struct {
		entry, file string
		missing     bool
	}{
		{entry: "raw/talks/a.md", file: "raw/talks/a.md"},
		{entry: `raw\talks\a.md`, file: "raw/talks/a.md"},
		{entry: "raw/talks/a.md#Part", file: "raw/talks/a.md"},
		{entry: "[[a]]", file: "raw/talks/a.md"},
		{entry: "raw/talks/"},
		{entry: "https://example.invalid/a"},
		{entry: "raw/b.md", missing: true},
		{entry: "[[b]]", missing: true},
	} {
		draft := snap.Draft()
		draft.Put("wiki/page.md", []byte("---\nsources: '"+c.entry+"'\n---\n"))
		got := draft.Sources(draft.File("wiki/page.md"))
		if len(got) != 1 || pathOf(got[0].File) != c.file || got[0].Missing != c.missing {
			t.Errorf("%q gives %+v, want the file %q and Missing %v", c.entry, got, c.file, c.missing)
		}
	}
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	v := testvault.English(t)
	moment := time.Now()
	for _, title := range []string{"One", "Two"} {
		v.Save("n.md", "# "+title)
		v.Check(os.Chtimes(filepath.Join(v.Root, "n.md"), moment, moment))
		if got := v.Snapshot().File("n.md").Title(); got != title {
			t.Fatalf("the title is %q, want %q", got, title)
		}
	}
}

package vault_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"nexus/internal/fault"
	"nexus/schema"
	"nexus/vault"
)

// files maps a path to its text.
type files map[string]string

const plainSchema = "```yaml nexus\nformat: 1\ntimezone: UTC\n```\n"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folderWith writes files into a new temporary folder.
func folderWith(t *testing.T, content files) string {
	t.Helper()
	dir := t.TempDir()
	for path, text := range content {
		file := filepath.Join(dir, path)
		check(t, os.MkdirAll(filepath.Dir(file), 0o777))
		check(t, os.WriteFile(file, []byte(text), 0o666))
	}
	return dir
}

// vaultWith opens a vault that has these files and the standard layout.
func vaultWith(t *testing.T, content files) *vault.Vault {
	t.Helper()
	content["SCHEMA.md"] = plainSchema
	v, err := vault.Open(folderWith(t, content))
	check(t, err)
	return v
}

// symlink skips the test where none can be made. Wine reports success, and makes nothing.
func symlink(t *testing.T, target, link string) {
	t.Helper()
	if err := os.Symlink(target, link); err != nil {
		t.Skipf("symlinks cannot be made here: %v", err)
	}
	if _, err := os.Readlink(link); err != nil {
		t.Skipf("symlinks cannot be read here: %v", err)
	}
}

func pathOf(f *vault.File) string {
	if f == nil {
		return ""
	}
	return f.Path
}

func pathsOf(files []*vault.File) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}

// outcome returns an answer, or else the code of the refusal.
func outcome(answer string, err error) string {
	if err != nil {
		return string(fault.From(err).Code)
	}
	return answer
}

func TestAssumeReadsAnyFolderAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, files{"wiki/tea.md": "# Green tea\n[[kettle]]", "kettle.md": "A kettle"})
	// Only files that have settled are worth a cache.
	long := time.Now().Add(-time.Hour)
	check(t, os.Chtimes(filepath.Join(dir, "wiki/tea.md"), long, long))
	v, err := vault.Assume(dir, nil)
	check(t, err)
	snap := v.Snapshot()
	pages := slices.Collect(snap.Pages())
	if len(pages) != 1 || pages[0].Title() != "Green tea" {
		t.Errorf("the pages are %q, want wiki/tea.md titled Green tea", pathsOf(pages))
	}
	if got := snap.Backlinks(snap.File("kettle.md")); got != 1 {
		t.Errorf("kettle.md has %d backlinks, want 1", got)
	}
	var left []string
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		left = append(left, path)
		return err
	}))
	if want := []string{".", "kettle.md", "wiki", "wiki/tea.md"}; !slices.Equal(left, want) {
		t.Errorf("the folder holds %q, want %q", left, want)
	}
}

func TestAssumeGoesByTheSchemaThatItIsGiven(t *testing.T) {
	t.Parallel()
	rules, err := schema.Parse([]byte("```yaml nexus\nlayout: {wiki: notes}\n```"))
	check(t, err)
	v, err := vault.Assume(folderWith(t, files{"notes/a.md": "a", "wiki/b.md": "b"}), rules)
	check(t, err)
	got := pathsOf(slices.Collect(v.Snapshot().Pages()))
	if want := []string{"notes/a.md"}; !slices.Equal(got, want) {
		t.Errorf("the pages are %q, want %q", got, want)
	}
}

func TestOpenRefusesWhatIsNoVault(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		what, dir string
		want      fault.Code
	}{
		{"a missing folder", filepath.Join(t.TempDir(), "none"), fault.NotFound},
		{"a folder with no schema", t.TempDir(), fault.NotFound},
		{"a schema with no block", folderWith(t, files{"SCHEMA.md": "# Rules"}), fault.Invalid},
	} {
		if _, err := vault.Open(c.dir); !fault.Is(err, c.want) {
			t.Errorf("opening %s gives %v, want %s", c.what, err, c.want)
		}
	}
}

func TestTheTeamIsTheNotesDirectlyInAgents(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{
		".agents/hermes.md":       "",
		".agents/codex.md":        "",
		".agents/README.md":       "",
		".agents/.draft.md":       "",
		".agents/notes.txt":       "",
		".agents/skills.md/do.md": "",
	})
	var got []string
	for _, p := range v.Team {
		got = append(got, p.Name)
	}
	if want := []string{"codex", "hermes"}; !slices.Equal(got, want) {
		t.Errorf("the team is %q, want %q", got, want)
	}
}

func TestOpenNamesAnAgentsFolderThatCannotBeListed(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, files{"SCHEMA.md": plainSchema})
	symlink(t, ".agents", filepath.Join(dir, ".agents")) // a loop stops even root
	const want = "the folder .agents cannot be read"
	if _, err := vault.Open(dir); !fault.Is(err, fault.Failed) || !strings.Contains(err.Error(), want) {
		t.Errorf("Open gives %v, want a failure with %q", err, want)
	}
}

func TestADraftChangesNothingButItself(t *testing.T) {
	t.Parallel()
	snap := vaultWith(t, files{"a.md": "[[b]]", "old.md": "text"}).Snapshot()
	draft := snap.Draft()
	draft.Backlinks(draft.File("a.md")) // so that the draft has a graph to outdate
	draft.PutFile("b.md", snap.File("old.md"))
	draft.Put("old.md", nil)
	draft.Put(".hidden.md", []byte("text"))
	want := []string{"SCHEMA.md", "a.md", "b.md"}
	if got := pathsOf(draft.Files()); !slices.Equal(got, want) {
		t.Fatalf("the draft has %q, want %q", got, want)
	}
	if got := draft.Backlinks(draft.File("b.md")); got != 1 {
		t.Errorf("the moved file has %d backlinks, want 1", got)
	}
	if data, err := draft.File("b.md").Read(); string(data) != "text" {
		t.Errorf("the moved file reads %q, %v, want text", data, err)
	}
	want = []string{"SCHEMA.md", "a.md", "old.md"}
	if got := pathsOf(snap.Files()); !slices.Equal(got, want) {
		t.Errorf("the snapshot has %q, want %q", got, want)
	}
}

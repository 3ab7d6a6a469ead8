package gitstore

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

func TestACommitLeavesWhatAPersonStaged(t *testing.T) {
	needGit(t)
	t.Parallel()
	for name, command := range map[string]string{
		"a plain index":    "status",
		"index version 4":  "update-index --index-version 4",
		"a split index":    "update-index --split-index",
		"a cache of trees": "write-tree",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSample(t)
			s.commit(map[string]string{"d/a.md": "A\n", "d/b.md": "B\n"})
			s.save("d/staged.md", "Staged\n")
			s.git("", "add", "d/staged.md")
			s.git("", strings.Fields(command)...)

			s.commit(map[string]string{"d/a.md": "A2\n", "d/b.md": "", "e/c.md": "C\n"})
			const staged = "A  d/staged.md\n"
			if got := s.git("", "status", "--porcelain"); got != staged {
				t.Errorf("git status says %q, want %q", got, staged)
			}
			const committed = "d/a.md\ne/c.md\n"
			if got := s.git("", "ls-tree", "-r", "--name-only", "HEAD"); got != committed {
				t.Errorf("the commit has %q, want %q", got, committed)
			}
		})
	}
}

func TestHistoryHasParentsFirstAndStopsAtWhatIsKnown(t *testing.T) {
	t.Parallel()
	s := newSample(t)
	names := map[string]string{}
	var head string
	for _, name := range []string{"one", "two", "three"} {
		s.commit(map[string]string{"a.md": name})
		var err error
		head, err = s.open().Head()
		s.check(err)
		names[head] = name
	}
	for known, want := range map[string]string{"": "one two three", "one": "two three", "three": ""} {
		commits, err := s.open().History(head, func(id string) bool { return names[id] == known })
		s.check(err)
		var listed []string
		for _, c := range commits {
			listed = append(listed, names[c.ID])
		}
		if got := strings.Join(listed, " "); got != want {
			t.Errorf("with %q known: got %q, want %q", known, got, want)
		}
	}
}

func TestATrailerIsInTheLastParagraph(t *testing.T) {
	t.Parallel()
	for message, want := range map[string]string{
		"Subject\n\nKey: value\n":           "value",
		"Subject\n\nOther: x\nKey: value\n": "value",
		"Key: value\n":                      "",
		"Subject\n\nKey: value\n\nMore\n":   "",
		"Subject\n\nA Key: value\n":         "",
	} {
		if got := (Commit{Message: message}).Trailer("Key"); got != want {
			t.Errorf("in %q: got %q, want %q", message, got, want)
		}
	}
}

func TestNoLockIsTakenWhileGitIsHalfway(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{
		"MERGE_HEAD":            "merge",
		"CHERRY_PICK_HEAD":      "cherry-pick",
		"REVERT_HEAD":           "revert",
		"rebase-merge/onto":     "rebase",
		"rebase-apply/onto":     "rebase",
		"rebase-apply/applying": "am",
	} {
		s := newSample(t)
		s.save(".git/"+file, "")
		if got := InProgress(s.root); got != want {
			t.Errorf("with %s: got %q, want %q", file, got, want)
		}
		if _, err := s.open().Lock(0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s: Lock gave %v, want a refusal that names the %s", file, err, want)
		}
	}
}

func TestAnEnclosingRepositoryCountsOnlyIfItTracksTheFolder(t *testing.T) {
	t.Parallel()
	s := newSample(t)
	s.commit(map[string]string{"notes/a.md": "A\n"})
	s.save("note/a.md", "Untracked\n")
	for folder, want := range map[string]string{"notes": s.root, "note": "", ".": ""} {
		if got, err := Enclosing(filepath.Join(s.root, folder)); got != want || err != nil {
			t.Errorf("around %s: got %q, %v; want %q", folder, got, err, want)
		}
	}
	if _, err := Open(filepath.Join(s.root, "notes")); !errors.Is(err, ErrNoRepository) {
		t.Errorf("opening a folder inside: got %v, want ErrNoRepository", err)
	}
}

func TestASettingIsReadAfterItsDefault(t *testing.T) {
	t.Parallel()
	c := config{"yes": "Yes", "word": "input", "no": "NO", "zero": "0", "empty": ""}
	for _, want := range []struct {
		key     string
		on, off bool
	}{
		{key: "yes", on: true},
		{key: "word", on: true},
		{key: "no", off: true},
		{key: "zero", off: true},
		{key: "empty", off: true},
		{key: "unset"},
	} {
		on := c.isOn(want.key)
		off := c.isOff(want.key)
		if on != want.on || off != want.off {
			t.Errorf("%s is on: %v, and off: %v; want %v and %v", want.key, on, off, want.on, want.off)
		}
	}
}

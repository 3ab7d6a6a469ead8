package store_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
)

func TestAWriteIsAppliedLoggedAndCommittedWhole(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edits   []store.Edit
		folders []logfile.Folder
		want    texts
	}{
		"an entry alone": {
			want: texts{"a.md": "A", "d/b.md": "B"},
		},
		"a file is made, one changed and one removed": {
			edits: []store.Edit{create("e/f/new.md", "New"), edit("a.md", "A", "A2"), remove("d/b.md", "B")},
			want:  texts{"a.md": "A2", "e/f/new.md": "New"},
		},
		"an empty file is a file": {
			edits: []store.Edit{edit("a.md", "A", "")},
			want:  texts{"a.md": "", "d/b.md": "B"},
		},
		"a file moves and changes": {
			edits: []store.Edit{{From: "a.md", Path: "e/a.md", Before: []byte("A"), After: []byte("A2")}},
			want:  texts{"e/a.md": "A2", "d/b.md": "B"},
		},
		"two files swap their names": {
			edits: []store.Edit{move("a.md", "d/b.md", "A"), move("d/b.md", "a.md", "B")},
			want:  texts{"a.md": "B", "d/b.md": "A"},
		},
		"a folder moves": {
			edits:   []store.Edit{move("d/b.md", "e/b.md", "B")},
			folders: []logfile.Folder{{From: "d", To: "e"}},
			want:    texts{"a.md": "A", "e/b.md": "B"},
		},
		"a folder gives its name to a file": {
			edits: []store.Edit{remove("d/b.md", "B"), create("d", "D")},
			want:  texts{"a.md": "A", "d": "D"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := vaultWith(t, texts{"a.md": "A", "d/b.md": "B"})
			planned := change(c.edits...)
			planned.Folders = c.folders
			id := v.write(planned)

			v.wantPages(c.want)
			v.wantAllCommitted()
			if !v.isLogged(id) {
				t.Errorf("the log lacks entry %s", id)
			}
			got := v.git("log", "--format=%an %s%n%b", "HEAD~..")
			want := "codex write: A change\nNexus-Id: " + id + "\nNexus-Sum: " + planned.Entry.Sum()
			if got != want {
				t.Errorf("the last commit is %q, want %q", got, want)
			}
		})
	}
}

func TestAStaleChangeIsRefusedAndChangesNothing(t *testing.T) {
	t.Parallel()
	for name, stale := range map[string]store.Edit{
		"a file that was edited since":         edit("b.md", "Earlier", "B2"),
		"a file that was made since":           create("b.md", "B2"),
		"a file that was removed since":        edit("gone.md", "Gone", "Back"),
		"the removal of an edited file":        remove("b.md", "Earlier"),
		"a move of a file that is gone":        move("gone.md", "e/gone.md", "Gone"),
		"a move to a name that is taken since": move("c.md", "b.md", "C"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before := texts{"a.md": "A", "b.md": "B", "c.md": "C", "d.md": "D"}
			v := vaultWith(t, before)
			head := v.git("rev-parse", "HEAD")

			// The sound edits come first, so they have to be taken back.
			_, err := v.try(change(remove("d.md", "D"), edit("a.md", "A", "A2"), create("new/n.md", "N"), stale))
			if !errors.Is(err, store.ErrMoved) {
				t.Errorf("with %+v: got %v, want ErrMoved", stale, err)
			}
			v.wantPages(before)
			v.wantAllCommitted()
			if got := v.git("rev-parse", "HEAD"); got != head {
				t.Errorf("HEAD is %s, want it still at %s", got, head)
			}
			if _, err := os.Stat(v.Path("new")); err == nil {
				t.Error("the folder of the new file is left")
			}
		})
	}
}

func TestWhatIsKeptOutOfGitIsWrittenAndNotCommitted(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, texts{".gitignore": "*.key\n"})
	private := create("private.md", "P")
	private.Private = true
	v.write(change(create("a.md", "A"), create("my.key", "K"), private))

	v.wantPages(texts{".gitignore": "*.key\n", "a.md": "A", "my.key": "K", "private.md": "P"})
	const want = ".gitignore\na.md\nlog.md"
	if got := v.git("ls-files"); got != want {
		t.Errorf("git has %q, want %q", got, want)
	}
}

func TestAFoundFileIsCommittedAsItIs(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, texts{"a.md": "A", "b.md": "B"})
	v.save("a.md", "By hand")
	v.check(os.Remove(v.Path("b.md")))
	found := change()
	found.Found = []store.Found{{Path: "a.md", Old: rev("A"), New: rev("By hand")}, {Path: "b.md", Old: rev("B")}}
	v.write(found)

	v.wantPages(texts{"a.md": "By hand"})
	v.wantAllCommitted()
}

func TestAFullLogMovesIntoAnArchive(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	long := change()
	long.Entry.Message = strings.Repeat("x", logfile.MaxBytes)
	archived := v.write(long)
	next := change()
	next.Archive = "logs"
	latest := v.write(next)

	if v.isLogged(archived) || !v.isLogged(latest) {
		t.Errorf("the log has the long entry: %v, and the next: %v; want only the next",
			v.isLogged(archived), v.isLogged(latest))
	}
	archive, _ := v.Read(v.git("ls-files", "logs"))
	if !logfile.Has(archive, archived) {
		t.Errorf("no committed archive has entry %s", archived)
	}
	v.wantAllCommitted()
}

func TestACommitThatHadToWaitFollowsUnderItsAuthor(t *testing.T) {
	t.Parallel()
	for name, checkout := range map[string][]string{
		"the files are still there":   {"checkout", "-q", "main"},
		"git took them off the disk":  {"checkout", "-qf", "main"},
		"the branch has another name": {"checkout", "-qb", "trunk"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := vaultWith(t, texts{"a.md": "A"})
			waiting := change(edit("a.md", "A", "A2"))
			waiting.Entry.Agent = "hermes"
			v.writeUncommitted(waiting)

			v.git(checkout...)
			v.Settle(t.Context())
			v.wantPages(texts{"a.md": "A2"})
			v.wantAllCommitted()
			const want = "hermes\ncodex"
			if got := v.git("log", "--format=%an"); got != want {
				t.Errorf("the authors are %q, want %q", got, want)
			}
		})
	}
}

func TestNothingIsWrittenWhileGitIsHalfway(t *testing.T) {
	t.Parallel()
	for cause, commands := range map[string][]string{
		"a git merge is in progress":  {"merge -q --no-ff --no-commit side"},
		"a git revert is in progress": {"revert --no-commit HEAD"},
		"where no branch is":          {"checkout -q --detach", "commit -q --allow-empty -m Loose"},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			v := vaultWith(t, texts{"a.md": "A"})
			v.branchOff("side")
			for _, command := range commands {
				v.git(strings.Fields(command)...)
			}
			before := v.pages()
			_, err := v.try(change(create("new.md", "New")))
			if !errors.Is(err, fault.Busy) || !strings.Contains(err.Error(), cause) {
				t.Errorf("after git %q: got %v, want Busy with %q", commands, err, cause)
			}
			v.wantPages(before)
		})
	}
}

func TestIdleIsBusyForAsLongAsAMergeLasts(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, texts{"a.md": "A"})
	v.branchOff("side")
	for _, step := range []struct {
		command string
		want    error
	}{
		{"status", nil},
		{"merge -q --no-ff --no-commit side", fault.Busy},
		{"merge --abort", nil},
	} {
		v.git(strings.Fields(step.command)...)
		if got := v.CheckIdle(); !errors.Is(got, step.want) {
			t.Errorf("after git %s: got %v, want %v", step.command, got, step.want)
		}
	}
}

// branchOff makes a branch with a person's commit, and comes back to main.
func (v vault) branchOff(branch string) {
	v.t.Helper()
	v.git("checkout", "-qb", branch)
	v.git("commit", "-q", "--allow-empty", "-m", "On "+branch)
	v.git("checkout", "-q", "main")
}

package store_test

import (
	"errors"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
)

// The steps of a write of two files, up to its commit.
const (
	savingTheRecord = iota + 1
	replacingTheFirstFile
	replacingTheSecondFile
	replacingTheLog
	markingTheRecord
)

// crash stops a write just before a step. disk.BeforeStep is shared, so a test that calls this is not parallel.
func (v vault) crash(step int, c store.Change) {
	v.t.Helper()
	tx := v.begin()
	defer tx.Close()
	taken := 0
	disk.BeforeStep = func() {
		taken++
		if taken == step {
			panic("crash")
		}
	}
	defer func() {
		disk.BeforeStep = func() {}
		if got := recover(); got != "crash" {
			v.t.Fatalf("the write ended in %v after %d steps, want a crash at step %d", got, taken, step)
		}
	}()
	_, _ = tx.Write(c)
}

func TestAnInterruptedChangeIsWhollyAbsentOrFinished(t *testing.T) {
	before := texts{"a.md": "A", "b.md": "B"}
	after := texts{"a.md": "A2", "b.md": "B2"}
	for name, c := range map[string]struct {
		step   int
		want   texts
		logged bool
	}{
		"before the commit point": {savingTheRecord, before, false},
		"before any file":         {replacingTheFirstFile, after, true},
		"between two files":       {replacingTheSecondFile, after, true},
		"before the log":          {replacingTheLog, after, true},
		"after the log":           {markingTheRecord, after, true},
	} {
		t.Run(name, func(t *testing.T) {
			v := vaultWith(t, before)
			interrupted := change(edit("a.md", "A", "A2"), edit("b.md", "B", "B2"))
			v.crash(c.step, interrupted)

			if warnings := v.Settle(t.Context()); len(warnings) > 0 {
				t.Errorf("got the warnings %v, want none", warnings)
			}
			v.wantPages(c.want)
			v.wantAllCommitted()
			if got := v.isLogged(interrupted.Entry.ID); got != c.logged {
				t.Errorf("the entry is logged: %v, want %v", got, c.logged)
			}
		})
	}
}

func TestAnEditAfterACrashStaysWithTheAgentsVersionBesideIt(t *testing.T) {
	v := vaultWith(t, texts{"a.md": "A"})
	interrupted := change(edit("a.md", "A", "By the agent"))
	v.crash(replacingTheFirstFile, interrupted)
	v.save("a.md", "By hand")

	warnings := v.Settle(t.Context())
	v.wantPages(texts{"a.md": "By hand", store.ConflictCopy("a.md", interrupted.Entry.ID): "By the agent"})
	if len(warnings) != 1 || warnings[0].Path != "a.md" {
		t.Errorf("got the warnings %v, want one about a.md", warnings)
	}
}

func TestARecordThatCannotBeFinishedStopsEveryWrite(t *testing.T) {
	t.Parallel()
	for cause, record := range map[string]string{
		"invalid character":    "not JSON\n",
		"a newer Nexus":        `{"version": 1000}` + "\n",
		"is outside the vault": `{"files": [{"path": "../a.md"}]}` + "\n",
		"a.md is damaged":      `{"files": [{"path": "a.md", "new": "` + rev("A") + `", "size": 1}]}` + "\nB",
	} {
		v := newVault(t)
		v.save(".nexus/state/wal/00000001-0123456789ab.begun", record)
		_, err := v.Begin(t.Context())
		if !errors.Is(err, fault.Failed) || !strings.Contains(err.Error(), cause) {
			t.Errorf("with the record %q: got %v, want Failed with %q", record, err, cause)
		}
		v.wantPages(texts{})
	}
}

func TestAConflictCopyKeepsTheExtension(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]string{
		"wiki/a.md":  "wiki/a (nexus conflict 7f).md",
		"a.tar.gz":   "a.tar (nexus conflict 7f).gz",
		"v1.0/notes": "v1.0/notes (nexus conflict 7f)",
		"d/.env":     "d/.env (nexus conflict 7f)",
	} {
		got := store.ConflictCopy(path, "7f")
		if got != want {
			t.Errorf("the copy of %s is %q, want %q", path, got, want)
		}
		if !store.IsConflictCopy(got) || store.IsConflictCopy(path) {
			t.Errorf("IsConflictCopy does not tell %q from %q", got, path)
		}
	}
}

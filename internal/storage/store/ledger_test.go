package store_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"nexus/internal/storage/store"
)

func (v vault) ledger() store.Ledger {
	v.t.Helper()
	ledger, err := v.Ledger()
	v.check(err)
	return ledger
}

// say writes an entry with a chosen id.
func (v vault) say(id string) {
	v.t.Helper()
	c := change()
	c.Entry.ID = id
	v.write(c)
}

// outline names each commit by its entry, and marks a person's with a star.
func outline(ledger store.Ledger) string {
	names := make([]string, len(ledger))
	for i, c := range ledger {
		names[i] = c.ID
		if c.ByPerson {
			names[i] += "*"
		}
	}
	return strings.Join(names, " ")
}

func TestTheLedgerFollowsTheBranch(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	for _, step := range []struct {
		name string
		take func()
		want string
	}{
		{"nothing", func() {}, ""},
		{"an entry", func() { v.say("one") }, "one"},
		{"another", func() { v.say("two") }, "one two"},
		{"an amendment", func() { v.git("commit", "-q", "--amend", "--no-edit") }, "one two*"},
		{"a person's commit", func() { v.git("commit", "-q", "--allow-empty", "-m", "Mine") }, "one two* *"},
		{"damage to the cache", func() { v.save(".nexus/cache/ledger", "nexus ledger 2 0 []\nx y\n") }, "one two* *"},
		{"a reset", func() { v.git("reset", "-q", "--hard", "HEAD~2") }, "one"},
	} {
		step.take()
		fresh := v.ledger()
		if got := outline(fresh); got != step.want {
			t.Errorf("after %s: got %q, want %q", step.name, got, step.want)
		}
		if cached := v.ledger(); !slices.Equal(cached, fresh) {
			t.Errorf("after %s: the cache gives %+v, want %+v", step.name, cached, fresh)
		}
	}
}

func TestTheLedgerHasEachEntrysCommitAndSum(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	c := change()
	v.write(c)
	want := store.Ledger{{Commit: v.git("rev-parse", "HEAD"), ID: c.Entry.ID, Sum: c.Entry.Sum()}}
	if got := v.ledger(); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheLedgerKnowsWhatAMergeBroughtIn(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	v.say("base")
	v.git("checkout", "-qb", "side")
	v.say("theirs")
	v.git("checkout", "-q", "main")
	v.say("ours")
	v.git("merge", "-q", "--strategy=ours", "--no-edit", "side")
	v.say("after")
	ledger := v.ledger()

	for seen, want := range map[string]string{
		"base":        "after ours theirs",
		"ours":        "after theirs",
		"ours theirs": "after",
		"after":       "",
		"unknown":     "",
	} {
		entries := map[string]bool{}
		for id := range strings.FieldsSeq(seen) {
			entries[id] = true
		}
		arrived := slices.Sorted(maps.Keys(ledger.ArrivedSince(entries)))
		if got := strings.Join(arrived, " "); got != want {
			t.Errorf("since %q: got %q, want %q", seen, got, want)
		}
	}

	ours := v.git("rev-parse", "HEAD~2")
	theirs := v.git("rev-parse", "side")
	want := []string{v.git("merge-base", ours, theirs)}
	if got := ledger.MergeBases(ours, theirs); !slices.Equal(got, want) {
		t.Errorf("the merge bases are %q, want %q", got, want)
	}
}

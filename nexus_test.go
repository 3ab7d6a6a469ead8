package nexus_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"sync"
	"testing"

	"nexus"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/storage/store"
)

var samples string

func TestMain(m *testing.M) {
	samples = testvault.Must(os.MkdirTemp("", "nexus-samples"))
	defer os.RemoveAll(samples)
	m.Run()
}

// fatal stands in for a test where an example has none.
type fatal struct{ *log.Logger }

func (fatal) Helper() {}

// sampleVault returns the folder of a new vault with two pages.
func sampleVault() string {
	v := testvault.New(fatal{log.Default()}, testvault.Must(os.MkdirTemp(samples, "")), "UTC", "en")
	v.Page("hermes", "wiki/entities/kettle.md", "# Kettle\n")
	v.Page("hermes", "wiki/concepts/tea.md", "# Tea\n\n## Brewing\nLeaves and boiling water, from the [[kettle]].\n")
	return v.Root
}

func open(t *testing.T, dir, agent string) *nexus.Vault {
	return testvault.Must(nexus.Open(t.Context(), dir, nexus.Caller{Agent: agent}))
}

func failure[A any](_ A, err error) error { return err }

var kinds = []error{
	nexus.ErrUsage, nexus.ErrNotFound, nexus.ErrDenied, nexus.ErrInvalid,
	nexus.ErrConflict, nexus.ErrBusy, nexus.ErrFailed,
}

func expectKind(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	for _, other := range kinds {
		expect.Equal(t, fmt.Sprintf("errors.Is(%q, %s)", err, other), errors.Is(err, other), errors.Is(kind, other))
	}
	refusal, isRefusal := errors.AsType[*nexus.Error](err)
	if !isRefusal {
		t.Fatalf("got %#v, want a *nexus.Error", err)
	}
	expect.Text(t, refusal.Message+"\n"+refusal.Hint, append(words, "!--")...)
}

func TestAnErrorHasOneKindAndNamesFieldsAndNoFlags(t *testing.T) {
	t.Parallel()
	ctx, dir := t.Context(), sampleVault()
	hermes := open(t, dir, " Hermes ")
	edit := func(by *nexus.Vault, e nexus.Edit) error { return failure(by.Edit(ctx, e, nexus.Options{})) }
	write := func(w nexus.Write) error { return failure(hermes.Write(ctx, w, nexus.Options{})) }
	more := nexus.Edit{Page: "tea", Append: "More"}
	for _, c := range []struct {
		name      string
		err, kind error
		words     string
	}{
		{"no folder", failure(nexus.Open(ctx, "", nexus.Caller{})), nexus.ErrUsage, "no folder"},
		{"no vault", failure(nexus.Open(ctx, t.TempDir(), nexus.Caller{})), nexus.ErrNotFound, "not a vault"},
		{"no page", failure(hermes.Read(ctx, "coffee")), nexus.ErrNotFound, "coffee"},
		{"no question", failure(hermes.Search(ctx, " ", 0)), nexus.ErrUsage, "nothing to search"},
		{"no agent", edit(open(t, dir, ""), more), nexus.ErrUsage, "needs a name"},
		{"an unknown agent", edit(open(t, dir, "stranger"), more), nexus.ErrDenied, "stranger"},
		{"outside the zones", edit(open(t, dir, "codex"), more), nexus.ErrDenied, "Set Propose"},
		{"no new text", edit(hermes, nexus.Edit{Page: "tea", Replace: "water"}), nexus.ErrUsage, "Replace needs With"},
		{
			"an empty append wipes no section",
			edit(hermes, nexus.Edit{Page: "tea", Section: "Brewing"}), nexus.ErrUsage, "Section needs Append",
		},
		{
			"a key with =",
			edit(hermes, nexus.Edit{Page: "tea", Set: []nexus.Field{{Key: "a=b"}}}), nexus.ErrUsage, `"a=b"`,
		},
		{"a page unread", write(nexus.Write{Path: "wiki/concepts/tea.md", Content: "T"}), nexus.ErrConflict, "Base"},
		{"an empty hand-off", failure(hermes.Handoff(ctx, nexus.Handoff{})), nexus.ErrUsage, "Decided"},
	} {
		t.Run(c.name, func(t *testing.T) { expectKind(t, c.err, c.kind, c.words) })
	}
}

func TestAnInvalidBatchChangesNothingAndIsKept(t *testing.T) {
	t.Parallel()
	v := open(t, sampleVault(), "hermes")
	before := testvault.Must(v.Read(t.Context(), "tea"))
	oddStatus := []nexus.Field{{Key: "status", Value: "odd"}}
	_, err := v.Apply(t.Context(), []nexus.Operation{
		nexus.Edit{Page: "tea", Append: "More"},
		nexus.Write{Path: "wiki/concepts/bare.md", Content: "# Bare", Set: oddStatus},
	}, nexus.Options{})
	expectKind(t, err, nexus.ErrInvalid, "apply.json")
	refusal, _ := errors.AsType[*nexus.Error](err)
	expect.Text(t, fmt.Sprint(refusal.Findings), "wiki/concepts/bare.md", "odd")
	expect.Equal(t, "the other page", testvault.Must(v.Read(t.Context(), "tea")), before)
}

func TestADryRunGivesTheDiff(t *testing.T) {
	t.Parallel()
	v := open(t, sampleVault(), "hermes")
	operations := []nexus.Operation{nexus.Remove{Page: "kettle", Force: true}}
	result := testvault.Must(v.Apply(t.Context(), operations, nexus.Options{DryRun: true}))
	expect.Text(t, result.Diff, "-# Kettle")
	expect.Equal(t, "the id", result.ID, "")
	expect.Text(t, testvault.Must(v.Read(t.Context(), "kettle")).Content, "# Kettle")
}

func TestAMergeUnderWayIsBusy(t *testing.T) {
	t.Parallel()
	dir := sampleVault()
	(&testvault.Vault{T: t, Root: dir}).Save(".git/MERGE_HEAD", "")
	_, err := open(t, dir, "hermes").Handoff(t.Context(), nexus.Handoff{Did: []string{"Work"}})
	expect.Equal(t, fmt.Sprintf("errors.Is(%q, ErrBusy)", err), errors.Is(err, nexus.ErrBusy), true)
}

func TestAWaitForTheLockEndsWithItsContext(t *testing.T) {
	t.Parallel()
	dir := sampleVault()
	v := open(t, dir, "hermes")
	held := testvault.Must(store.Store{Root: dir}.Begin(t.Context()))
	defer held.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	_, err := v.Edit(ctx, nexus.Edit{Page: "tea", Append: "More"}, nexus.Options{})
	expectKind(t, err, nexus.ErrFailed, "Your text is kept")
	expect.Equal(t, "errors.Is(err, context.Canceled)", errors.Is(err, context.Canceled), true)
}

func TestGoroutinesShareAVault(t *testing.T) {
	t.Parallel()
	v := open(t, sampleVault(), "hermes")
	var lines []string
	var group sync.WaitGroup
	for i := range 4 {
		line := fmt.Sprint("Line ", i)
		lines = append(lines, line)
		group.Go(func() {
			testvault.Must(v.Edit(t.Context(), nexus.Edit{Page: "tea", Append: line}, nexus.Options{}))
			testvault.Must(v.Search(t.Context(), line, 1))
		})
	}
	group.Wait()
	expect.Text(t, testvault.Must(v.Read(t.Context(), "tea")).Content, lines...)
}

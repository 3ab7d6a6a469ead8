package fault_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
)

var dashboard = message.Voice{Language: lang.Russian, Door: message.NoFlags{}}

func TestExitCodesAreTheReleasedOnes(t *testing.T) {
	for code, want := range map[fault.Code]int{
		"usage": 2, "not_found": 3, "denied": 4, "invalid": 5, "conflict": 6, "busy": 7, "failed": 8,
	} {
		expect.Equal(t, string(code), code.Exit(), want)
	}
}

func TestAnErrorKeepsItsCodeAndItsCause(t *testing.T) {
	busy := fault.New(fault.Busy, "locked")
	for _, c := range []struct {
		name    string
		err     error
		message string
		is      []error
	}{
		{"as made", busy, "locked", []error{fault.Busy}},
		{"wrapped", fmt.Errorf("sync: %w", busy), "locked", []error{fault.Busy}},
		{"labelled", fault.Within(busy, "step %d", 2), "step 2: locked", []error{fault.Busy}},
		{"foreign", context.Canceled, "context canceled", []error{fault.Failed, context.Canceled}},
		{
			"foreign, labelled and hinted", fault.Within(context.Canceled, "a.md").WithHint("Try again."),
			"a.md: context canceled", []error{fault.Failed, context.Canceled},
		},
	} {
		got := fault.From(c.err)
		expect.Equal(t, c.name, got.Message, c.message)
		for _, target := range c.is {
			expect.Equal(t, fmt.Sprintf("%s is %q", c.name, target), errors.Is(got, target), true)
		}
		expect.Equal(t, c.name+" is not_found", errors.Is(got, fault.NotFound), false)
	}
}

func TestEachDoorWordsARefusalAnew(t *testing.T) {
	bare := fault.New(fault.Conflict, "%s exists", "a.md")
	refusal := bare.
		WithHint("%s replaces it unread.", message.Flag("force")).
		WithHint("Your text is kept in %s", "kept.md").
		WithHint("Try again.")
	expect.Equal(t, "the hint", refusal.Hint, "--force replaces it unread. Your text is kept in kept.md\nTry again.")
	expect.Equal(t, "the hint of the error that it grew from", bare.Hint, "")

	worded := refusal.WordedIn(dashboard)
	expect.Equal(t, "the Russian", worded.Message, "a.md уже существует")
	expect.Equal(t, "the Russian hint", worded.Hint, "Ваш текст сохранён в kept.md\nПопробуйте ещё раз.")
	expect.Equal(t, "the English afterwards", refusal.Message, "a.md exists")
}

func TestFindings(t *testing.T) {
	ofFile := fault.Warning("twin", "b.md", "%s exists", "a.md")
	ofVault := fault.Warning("git", "", "Try again.")
	expect.Equal(t, "one of a file", ofFile.String(), "b.md:1: warning twin: a.md exists")
	expect.Equal(t, "one of the vault", ofVault.String(), "warning git: Try again.")
	expect.Equal(t, "in Russian", ofFile.In(dashboard), "b.md:1: warning twin: a.md уже существует")

	all := fault.Union([]fault.Finding{ofFile}, []fault.Finding{ofVault, ofFile, ofVault})
	fault.Sort(all)
	expect.Equal(t, "each once, by path", all, []fault.Finding{ofVault, ofFile})
}

package history_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/reading/history"
	"nexus/internal/team/say"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
)

func TestWhichEntriesMatch(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	nextDay := func() { v.Now = v.Now.AddDate(0, 0, 1) }
	nextDay()
	write := edit.WriteRequest{Path: "ops/prompts/a.md", Content: "Text.\n"}
	write.Message = "Tuesday"
	testvault.Must(v.As("codex").Write(t.Context(), write))
	nextDay()
	testvault.Must(v.As("hermes/scout").Say(t.Context(), say.Request{Text: "Среда"}))
	nextDay()
	testvault.Must(v.As("hermes").Say(t.Context(), say.Request{Text: "Thursday"}))

	for _, c := range []struct {
		name    string
		request history.Request
		want    string
		more    bool
	}{
		{name: "since a date", request: history.Request{Since: "2026-03-03"}, want: "Tuesday Среда Thursday"},
		{name: "since the start of a day some days ago", request: history.Request{Since: "1d"}, want: "Среда Thursday"},
		{name: "since some hours ago", request: history.Request{Since: "23h"}, want: "Thursday"},
		{
			name:    "until the end of a day",
			request: history.Request{Since: "2d", Until: "yesterday"}, want: "Tuesday Среда",
		},
		{name: "by an agent and its helpers", request: history.Request{By: []string{"hermes"}}, want: "Среда Thursday"},
		{name: "in a folder", request: history.Request{In: []string{"ops/prompts"}}, want: "Tuesday"},
		{name: "with a text, in any case", request: history.Request{Grep: "СРЕД"}, want: "Среда"},
		{name: "every filter must pass", request: history.Request{By: []string{"codex"}, Grep: "Thursday"}},
		{name: "the last few", request: history.Request{Limit: 2}, want: "Среда Thursday", more: true},
		{name: "a limit that is just met", request: history.Request{Since: "1d", Limit: 2}, want: "Среда Thursday"},
	} {
		t.Run(c.name, func(t *testing.T) {
			answer := testvault.Must(v.As("").Log(t.Context(), c.request))
			var messages []string
			for _, e := range answer.Entries {
				messages = append(messages, e.Message)
			}
			expect.Equal(t, "entries", strings.Join(messages, " "), c.want)
			expect.Equal(t, "more", answer.More, c.more)
		})
	}
	for name, request := range map[string]history.Request{"since": {Since: "soon"}, "until": {Until: "soon"}} {
		t.Run(name+" what is no date", func(t *testing.T) {
			_, err := v.As("").Log(t.Context(), request)
			expect.Refusal(t, err, fault.Usage, "soon", "3d")
		})
	}
}

func TestAnEntryWithItsDiff(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	hermes := v.As("hermes")
	page := edit.WriteRequest{Path: "wiki/concepts/a.md", Content: "First.\n", Set: []string{"summary=In short"}}
	created := testvault.Must(hermes.Write(t.Context(), page)).ID
	edited := testvault.Must(hermes.Edit(t.Context(), edit.Request{Page: "a", Append: new("Second.")})).ID
	moved := testvault.Must(hermes.Move(t.Context(), refactor.MoveRequest{Page: "a", To: "wiki/concepts/b.md"})).ID

	for _, c := range []struct {
		name, id string
		want     []string
	}{
		{"a new page, without the generated index", created, []string{"+First.", "!index.md"}},
		{"an edit, by the start of its id", edited[:8], []string{"+Second.", "!+First."}},
		{"a move has no lines", moved, []string{"wiki/concepts/a.md", "wiki/concepts/b.md", "!First."}},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect.Text(t, testvault.Must(hermes.Entry(t.Context(), history.EntryRequest{ID: c.id})).Diff, c.want...)
		})
	}
	t.Run("an unknown id", func(t *testing.T) {
		_, err := hermes.Entry(t.Context(), history.EntryRequest{ID: "000000000000"})
		expect.Refusal(t, err, fault.NotFound, "000000000000")
	})
	t.Run("a cancelled call cuts the diff", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		answer, err := history.EntryRequest{ID: created}.Read(ctx, v.Snapshot().Vault)
		expect.Equal(t, "is cancelled", errors.Is(err, context.Canceled), true)
		expect.Text(t, answer.Diff, "The diff is cut here; 2 files are left.")
	})
}

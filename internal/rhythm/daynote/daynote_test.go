package daynote_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/reading/history"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/upkeep/edit"
)

func at(day, hour int) time.Time { return time.Date(2026, 3, day, hour, 0, 0, 0, time.UTC) }

func brief(v *testvault.Vault) daynote.Note {
	return testvault.Must(v.As("").Brief(context.Background(), daynote.Request{}))
}

// tick returns the paths of the notes that a tick wrote.
func tick(v *testvault.Vault, now time.Time) (paths []string) {
	v.Now = now
	for _, n := range testvault.Must(v.As("").Tick(context.Background(), daynote.TickRequest{})).Notes {
		paths = append(paths, n.Path)
	}
	return paths
}

func TestWhichDayANoteIsOf(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Now = at(5, 3)
	for _, c := range []struct {
		name, date, want string
		code             fault.Code
	}{
		{name: "the working day, which lasts into the small hours", want: "briefings/2026-03-04.md"},
		{name: "a blank date is none", date: " ", want: "briefings/2026-03-04.md"},
		{name: "the day before that", date: "yesterday", want: "briefings/2026-03-03.md"},
		{name: "an age", date: "2d", want: "briefings/2026-03-02.md"},
		{name: "a date", date: "01.03.2026", want: "briefings/2026-03-01.md"},
		{name: "no date", date: "soon", code: fault.Usage},
	} {
		t.Run(c.name, func(t *testing.T) {
			n, err := v.As("").Brief(t.Context(), daynote.Request{Date: c.date, Options: change.Options{DryRun: true}})
			expect.Refusal(t, err, c.code, c.date)
			expect.Equal(t, "path", n.Path, c.want)
			expect.Equal(t, "what a dry run wrote", v.Read(n.Path), "")
		})
	}
}

func TestBrief(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("ops/a.md", "[[zzz]]\n")
	first := brief(v)
	expect.Text(t, first.Content, "# Briefing: Monday, 2 March 2026", "external (outside Nexus): wrote", "New: broken")
	expect.Text(t, v.Read("mocs/dashboard.md"), "# Dashboard")
	expect.Equal(t, "the entry of a second run", brief(v).ID, "")

	v.Save(first.Path, first.Content+"My own words.\n")
	v.Save("plans/2026-03-02.md", "- [ ] Paint\n")
	expect.Text(t, brief(v).Content, "- Paint", "My own words.")

	v.Now = at(3, 9)
	v.Save("ops/a.md", "[[zzz]] again\n")
	v.Save("ops/b.md", "[[yyy]]\n")
	expect.Text(t, brief(v).Content, "New: broken links `broken-link`: [[ops/b|b]]\n")
}

func TestCloseout(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	token := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	for _, c := range []struct {
		name, agent string
		request     daynote.CloseoutRequest
		author      string
		code        fault.Code
		words       []string
	}{
		{name: "with no words added it is Nexus's", agent: "codex", author: "nexus"},
		{
			name:  "with words it is the agent's",
			agent: "codex", request: daynote.CloseoutRequest{Journal: "Hi"}, author: "codex",
		},
		{
			name: "an unknown agent may add none", agent: "zed", request: daynote.CloseoutRequest{Next: []string{"Go"}},
			code: fault.Denied, words: []string{"zed", "Your text is kept in"},
		},
		{
			name: "a credential is refused", agent: "codex", request: daynote.CloseoutRequest{Journal: token},
			code: fault.Invalid, words: []string{"the text holds ", "Say where the credential is kept", "!" + token},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			n, err := v.As(c.agent).Closeout(t.Context(), c.request)
			expect.Refusal(t, err, c.code, c.words...)
			if err == nil {
				entry := testvault.Must(v.As("").Entry(t.Context(), history.EntryRequest{ID: n.ID})).Entries[0]
				expect.Equal(t, "author", entry.Agent, c.author)
			}
		})
	}
}

func TestTickCatchesUp(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	expect.Equal(t, "the first tick", tick(v, at(2, 9)), []string{"briefings/2026-03-02.md"})
	expect.Equal(t, "the next", tick(v, at(2, 10)), nil)
	v.Page("hermes", "wiki/concepts/a.md", "Text.\n")
	want := []string{"logs/journal/2026-03-02.md", "logs/journal/2026-03-04.md", "briefings/2026-03-05.md"}
	expect.Equal(t, "days later, without the idle day that is long gone", tick(v, at(5, 9)), want)
	expect.Text(t, v.Read("briefings/2026-03-05.md"), "briefing was missed on 3 March, 4 March")
}

func TestATickThatWritesNothingLeavesItsRunDue(t *testing.T) {
	t.Parallel()
	for name, idleTick := range map[string]func(*testing.T, *testvault.Vault){
		"a dry run": func(t *testing.T, v *testvault.Vault) {
			result := testvault.Must(v.As("").Tick(t.Context(), daynote.TickRequest{DryRun: true}))
			expect.Equal(t, "would run", result.Ran, []schedule.Job{schedule.Brief})
		},
		"another tick is at work": func(t *testing.T, v *testvault.Vault) {
			unlock := testvault.Must(disk.Lock(t.Context(), store.Store{Root: v.Root}.StatePath("tick.lock"), 0))
			defer unlock()
			expect.Equal(t, "notes", tick(v, v.Now), nil)
		},
		"a person looks at an old commit": func(t *testing.T, v *testvault.Vault) {
			v.Page("hermes", "wiki/concepts/a.md", "Text.\n")
			v.Git("checkout", "HEAD~")
			expect.Equal(t, "notes", tick(v, v.Now), nil)
			v.Git("checkout", "-")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := testvault.English(t)
			idleTick(t, v)
			expect.Equal(t, "the next tick", tick(v, v.Now), []string{"briefings/2026-03-02.md"})
			expect.Text(t, v.Read("briefings/2026-03-02.md"), "!failed", "!missed")
		})
	}
}

func TestAFailedTickIsInTheNextBriefing(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	rules := v.Read("SCHEMA.md")
	v.Save("SCHEMA.md", strings.Replace(rules, "timezone:", "timezon:", 1))
	_, err := v.As("").Tick(t.Context(), daynote.TickRequest{})
	expect.Refusal(t, err, fault.Invalid, "timezon")
	v.Save("SCHEMA.md", rules)
	expect.Text(t, brief(v).Content, "The scheduled tick failed on 2 March: ", "timezon")
	v.Now = at(3, 9)
	expect.Text(t, brief(v).Content, "!failed")
}

func TestARussianBriefingQuotesAFailureInRussian(t *testing.T) {
	t.Parallel()
	v := testvault.New(t, t.TempDir(), "UTC", "ru")
	v.Check(schedule.State.Update(v.Root, func(runs *schedule.Runs) error {
		run := schedule.Run{Job: schedule.Closeout, Day: at(1, 0)}
		runs.Troubles = []schedule.Trouble{{Run: run, Error: "the disk is full", Russian: "диск заполнен"}}
		return nil
	}))
	expect.Text(t, brief(v).Content, "Сбой по расписанию (итоги дня, 1 марта): диск заполнен", "!disk")
}

func TestRetell(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	w := change.Writer{Root: v.Root, Now: func() time.Time { return v.Now }}
	for file, want := range map[string]string{
		"briefings/2026-03-01.md":    "# Briefing: Sunday",
		"logs/journal/2026-03-01.md": "# Closeout: Sunday",
		"briefings/about.md":         "!#",
		"wiki/2026-03-01.md":         "!#",
	} {
		t.Run(file, func(t *testing.T) {
			testvault.Must(daynote.Retell(t.Context(), w, file))
			expect.Text(t, v.Read(file), want)
		})
	}
}

func TestToday(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	proposed := edit.WriteRequest{Path: "ops/idea.md", Content: "An idea.\n"}
	proposed.Propose = true
	testvault.Must(v.As("codex").Write(t.Context(), proposed))
	v.Save("briefings/2026-03-01.md", "Sunday's.\n")
	v.Save("briefings/2026-03-03.md", "Tuesday's.\n")
	v.Save("plans/2026-03-01.md", "- [ ] Paint\n")
	for i := range 9 {
		v.Save(fmt.Sprintf("wiki/due-%d.md", i), "---\ndue: 2026-03-01\n---\n")
	}
	today := testvault.Must(v.As("").Today(t.Context(), daynote.TodayRequest{}))
	expect.Equal(t, "the latest briefing", string(today.Briefing), "Sunday's.\n")
	expect.Equal(t, "the plan that would hold the objectives", today.PlanPath, "plans/2026-03-02.md")
	expect.Equal(t, "days carried", today.Objectives[0].Carried, 1)
	expect.Equal(t, "nudges", len(today.Nudges) >= 9, true)
	expect.Equal(t, "proposals", len(today.Proposals), 1)
}

func TestThePlainFormIsOnlyPrinted(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page("hermes", "wiki/concepts/green-tea.md", "# Green tea\n")
	plain := testvault.Must(v.As("hermes").Brief(t.Context(), daynote.Request{Plain: true}))
	expect.Text(t, plain.Content, "Briefing: Monday", "Green tea", "• ", "![[", "!# ", "!---", "!<!--")
	expect.Text(t, v.Read(plain.Path), "[[", "# Briefing")
}

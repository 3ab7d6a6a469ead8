package agenda_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/text/lang"
)

func TestTheObjectivesOfADay(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("plans/2026-03-02.md", "- [ ] Paint\n- [x] Sand\n")
	v.Save("plans/2026-03-09.md", "Nothing today.\n")
	v.Save("plans/old/2026-03-04.md", "- [ ] Filed away\n")
	v.Save("plans/someday.md", "- [ ] Undated\n")
	snap := v.Snapshot()
	for _, c := range []struct {
		name string
		day  int
		want []string
	}{
		{"before any plan", 1, nil},
		{"its own plan, ticked or not", 2, []string{"Paint", "Sand"}},
		{"what the last plan left open", 5, []string{"Paint (carried 3 days)"}},
		{"its own plan, even an empty one", 9, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			day := time.Date(2026, 3, c.day, 0, 0, 0, 0, time.UTC)
			var labels []string
			for _, o := range testvault.Must(agenda.Of(snap, snap.Read, day)) {
				labels = append(labels, o.Label(lang.English))
			}
			expect.Equal(t, "objectives", labels, c.want)
		})
	}
}

const (
	monday  = "plans/2026-03-02.md"
	tuesday = "plans/2026-03-03.md"
	heading = "# Plan: Tuesday, 3 March 2026\n\n"
	paint   = "- [ ] Paint (carried 1 day)\n"
)

// owner does what a person does from Monday evening to Tuesday morning.
type owner struct{ *testvault.Vault }

func (o owner) closeOut(next ...string) {
	testvault.Must(o.As("").Closeout(context.Background(), daynote.CloseoutRequest{Next: next}))
}

func (o owner) briefTuesday() {
	testvault.Must(o.As("").Brief(context.Background(), daynote.Request{Date: "2026-03-03"}))
}

func TestWhatGoesOnToTheNextDay(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name string
		act  func(owner)
		want string
	}{
		{"what is open, and what is added", func(o owner) {
			o.closeOut("[ ] Varnish", "paint")
		}, heading + paint + "- [ ] Varnish\n"},
		{"no plan for nothing", func(o owner) {
			o.Save(monday, "- [x] Paint\n")
			o.closeOut()
		}, ""},
		{"a briefing makes up for a closeout", owner.briefTuesday, heading + paint},
		{"what is ticked after the closeout goes again", func(o owner) {
			o.closeOut()
			o.Save(monday, "- [x] Paint\n")
			o.briefTuesday()
		}, heading},
		{"what the owner took out stays out, and what is new comes", func(o owner) {
			o.closeOut()
			o.Save(tuesday, heading)
			o.Save(monday, "- [ ] Paint\n- [ ] Oil\n")
			o.briefTuesday()
		}, heading + "- [ ] Oil (carried 1 day)\n"},
		{"a second briefing leaves the plan alone", func(o owner) {
			o.briefTuesday()
			o.Save(tuesday, heading)
			o.briefTuesday()
		}, heading},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			v := testvault.English(t)
			v.Save(monday, "- [ ] Paint\n- [x] Sand\n")
			c.act(owner{v})
			expect.Equal(t, "Tuesday's plan", v.Read(tuesday), c.want)
		})
	}
}

func TestAJournalEntryIsAddedOnce(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for _, entry := range []string{"A good day.", "A good day.", "It rained."} {
		testvault.Must(v.As("").Closeout(t.Context(), daynote.CloseoutRequest{Journal: entry}))
	}
	_, own, _ := strings.Cut(v.Read("logs/journal/2026-03-02.md"), "<!-- nexus:end -->")
	expect.Equal(t, "after the generated part", own, "\n\n## Journal\nA good day.\n\nIt rained.\n")
}

func TestLinksCarriedFromADailyNoteLeadWhereTheyDid(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save("SCHEMA.md", strings.Replace(v.Read("SCHEMA.md"), "\ntags:", "\nlayout: {daily: days/2026}\ntags:", 1))
	v.Save("days/2026/spec.md", "")
	v.Save("a/spec.md", "")
	v.Save("days/2026/2026-03-02.md", "- [ ] Read [[spec]] [s](./spec.md) [[#Notes]] [[a/spec]]\n# Notes\n")
	owner{v}.closeOut()
	owner{v}.briefTuesday()
	expect.Equal(t, "Tuesday's plan", v.Read(tuesday), heading+
		"- [ ] Read [[days/2026/spec]] [s](days/2026/spec.md) [[days/2026/2026-03-02#Notes]] "+
		"[[a/spec]] (carried 1 day)\n")
}

// Package doctor checks that a vault and its doors really work.
package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/reading/check"
	"nexus/internal/reading/query"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/service"
	"nexus/internal/storage/store"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/moment"
	"nexus/internal/text/note"
	"nexus/vault"
)

// Status is how a check came out.
type Status string

// Only an Error fails the doctor.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Error   Status = "error"
)

// Check is the outcome of one check.
type Check struct {
	Name    string `json:"name"`
	Status  Status `json:"status"`
	Message string `json:"message"`
}

// Report is every check.
type Report struct {
	Checks []Check `json:"checks"`
}

// Failed reports whether a check found an error.
func (r Report) Failed() bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Status == Error })
}

// Text gives each check a line.
func (r Report) Text() present.Text {
	var text string
	for _, c := range r.Checks {
		text += fmt.Sprintf("%-7s %-8s %s\n", c.Status, c.Name, note.OneLine(c.Message))
	}
	return present.Verbatim(text)
}

type doctor struct {
	Report
	s *service.Service
}

func (d *doctor) say(name string, status Status, format string, args ...any) {
	d.Checks = append(d.Checks, Check{name, status, fmt.Sprintf(format, args...)})
}

// failed reports an error if there is one.
func (d *doctor) failed(name string, err error) bool {
	if err != nil {
		refusal := fault.From(err)
		d.say(name, Error, "%s", strings.TrimSpace(refusal.Message+". "+refusal.Hint))
	}
	return err != nil
}

// Run makes every check.
func Run(ctx context.Context, s *service.Service) Report {
	d := &doctor{s: s}
	v, err := s.Open(ctx)
	if d.failed("schema", err) {
		return d.Report
	}
	d.say("schema", OK, "%s is sound; days follow %s", v.Schema.File, v.Schema.Location)
	d.policies(v)
	d.git(ctx, v)
	d.log(ctx)
	d.cache(ctx)
	d.model(ctx)
	d.runs(v)
	d.hosts(ctx)
	return d.Report
}

func (d *doctor) policies(v *vault.Vault) {
	sound := true
	for _, agent := range v.Team {
		if agent.Problem != "" {
			sound = false
			d.say("policies", Error, ".agents/%s.md:%d: %s", agent.Name, agent.ProblemLine, agent.Problem)
		}
	}
	if sound {
		d.say("policies", OK, "%s", strings.Join(v.Team.Names(), ", "))
	}
}

func (d *doctor) log(ctx context.Context) {
	report, err := d.s.Lint(ctx, check.Request{})
	if d.failed("log", err) {
		return
	}
	isRewrite := func(f fault.Finding) bool { return f.Rule == "log-rewritten" }
	if i := slices.IndexFunc(report.Findings, isRewrite); i >= 0 {
		d.say("log", Error, "%s", report.Findings[i])
	} else {
		d.say("log", OK, "it has every entry that git saw")
	}
	if errors := report.Count(fault.SeverityError); errors > 0 {
		d.say("lint", Warning, "%s; see nexus lint", message.Count(errors, lang.Errors))
	}
}

func (d *doctor) cache(ctx context.Context) {
	if _, err := d.s.Search(ctx, query.Request{Query: "nexus", Limit: 1}); d.failed("cache", err) {
		return
	}
	probe, err := os.CreateTemp(store.Store{Root: d.s.Root}.CachePath(""), "probe")
	if err != nil {
		d.say("cache", Warning, "search works, but slowly, since its cache cannot be written: %v", err)
		return
	}
	_ = probe.Close() // it is empty, and in a cache
	_ = os.Remove(probe.Name())
	d.say("cache", OK, "it is current, and search answers")
}

// model says nothing to a user who does without one.
func (d *doctor) model(ctx context.Context) {
	status, err := d.s.ModelStatus(ctx, query.StatusRequest{})
	switch {
	case d.failed("model", err):
	case status.Problem != "":
		d.say("model", Warning, "search goes by words alone: %s", status.Problem)
	case status.Installed:
		embedded := status.Total - status.Pending
		d.say("model", OK, "it is sound, and has read %d of %d notes and records", embedded, status.Total)
	}
}

func (d *doctor) runs(v *vault.Vault) {
	runs, err := schedule.State.Read(d.s.Root)
	when := func(t time.Time) string { return t.In(v.Schema.Location).Format(moment.Minute) }
	switch {
	case d.failed("schedule", err):
	case runs.Tick.IsZero():
		d.say("schedule", Warning, "tick has never run here; see nexus schedule install, or nexus serve")
	case d.s.Now().Sub(runs.Tick) > 26*time.Hour:
		d.say("schedule", Warning, "tick has not run since %s", when(runs.Tick))
	default:
		text := "the last tick was at " + when(runs.Tick)
		for _, job := range []schedule.Job{schedule.Brief, schedule.Closeout} {
			if day, ran := runs.Done[job]; ran {
				text += fmt.Sprintf("; the last %s was of %s", job, day.Format(time.DateOnly))
			}
		}
		d.say("schedule", OK, "%s", text)
	}
	if timer, err := schedule.For("systemd", "nexus", d.s.Root); err == nil && timer.IsInstalled() {
		if caveat := timer.Caveat(); caveat != "" {
			d.say("schedule", Warning, "%s", caveat)
		}
	}
	for _, t := range runs.Troubles {
		if t.Error != "" && t.Told.IsZero() {
			d.say("schedule", Warning, "%s failed on %s: %s", t.Job, t.Day.Format(time.DateOnly), t.Error)
		}
	}
}

// Package doctor checks that a vault and its doors really work.
package doctor

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"nexus/internal/fault"
	"nexus/internal/hosts"
	"nexus/internal/rhythm/schedule"
	"nexus/internal/service"
	"nexus/internal/storage/store"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/vault"
)

// How a check came out.
const (
	OK      = "ok"
	Warning = "warning"
	Error   = "error"
)

// Check is the outcome of one check.
type Check struct {
	Name    string `json:"name"`
	Status  string `json:"status"`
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

func (r Report) String() (text string) {
	for _, c := range r.Checks {
		text += fmt.Sprintf("%-7s %-8s %s\n", c.Status, c.Name, note.OneLine(c.Message))
	}
	return text
}

type doctor struct {
	Report
	s *service.Service
}

func (d *doctor) say(name, status, format string, args ...any) {
	d.Checks = append(d.Checks, Check{name, status, fmt.Sprintf(format, args...)})
}

// failed reports an error if there is one.
func (d *doctor) failed(name string, err error) bool {
	if err != nil {
		d.say(name, Error, "%s", strings.TrimSpace(fault.From(err).Message+". "+fault.From(err).Hint))
	}
	return err != nil
}

// Run makes every check.
func Run(ctx context.Context, s *service.Service) Report {
	d := &doctor{s: s}
	v, err := s.Open()
	if d.failed("schema", err) {
		return d.Report
	}
	d.say("schema", OK, "SCHEMA.md is sound; days follow %s", v.Schema.Location)
	d.policies(v)
	d.git(v)
	d.log()
	d.cache()
	d.runs(v)
	connections, err := hosts.Connections.Read(s.Root)
	if !d.failed("hosts", err) && len(connections) == 0 {
		d.say("hosts", Warning, "no host was connected from this clone; see nexus connect")
	}
	for _, c := range connections {
		d.server(ctx, c)
		d.hooks(c)
	}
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

func (d *doctor) log() {
	report, err := d.s.Lint(nil)
	if d.failed("log", err) {
		return
	}
	if i := slices.IndexFunc(report.Findings, func(f fault.Finding) bool { return f.Rule == "log-rewritten" }); i >= 0 {
		d.say("log", Error, "%s", report.Findings[i])
	} else {
		d.say("log", OK, "it has every entry that git saw")
	}
	if errors := report.Count(fault.SeverityError); errors > 0 {
		d.say("lint", Warning, "%s; see nexus lint", message.Count(errors, lang.Errors))
	}
}

func (d *doctor) cache() {
	if _, err := d.s.SearchOne("nexus", service.Search{Limit: 1}); d.failed("cache", err) {
		return
	}
	probe, err := os.CreateTemp(store.Store{Root: d.s.Root}.Cache(""), "probe")
	if err != nil {
		d.say("cache", Warning, "search works, but slowly, since its cache cannot be written: %v", err)
		return
	}
	_, _ = probe.Close(), os.Remove(probe.Name())
	d.say("cache", OK, "it is current, and search answers")
}

func (d *doctor) runs(v *vault.Vault) {
	runs, err := schedule.State.Read(d.s.Root)
	when := func(t time.Time) string { return t.In(v.Schema.Location).Format("2006-01-02 15:04") }
	switch {
	case d.failed("schedule", err):
	case runs.Tick.IsZero():
		d.say("schedule", Warning, "tick has never run here; see nexus schedule install, or nexus serve")
	case d.s.Now().Sub(runs.Tick) > 26*time.Hour:
		d.say("schedule", Warning, "tick has not run since %s", when(runs.Tick))
	default:
		text := "the last tick was at " + when(runs.Tick)
		for _, job := range []string{schedule.Brief, schedule.Closeout} {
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

var toolNoun = lang.Noun{"tool", "tools"}

// server starts the command that the host would, shakes hands and lists its tools. It calls none, which would use up the agent's messages.
func (d *doctor) server(ctx context.Context, c hosts.Connection) {
	command, err := c.Server()
	if err == nil && command == nil {
		d.say("mcp", Warning, "%s: its config.yaml was left to you, so it is not checked", c.Host)
		return
	}
	var stderr bytes.Buffer
	var tools *sdk.ListToolsResult
	if err == nil {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir, cmd.Stderr, cmd.WaitDelay = c.Dir, &stderr, time.Second
		tools, err = handshake(ctx, cmd)
	}
	if err != nil {
		d.say("mcp", Error, "%s in %s: %v %s; run nexus connect again", c.Host, c.Dir, err, note.Clip(stderr.String(), 300))
		return
	}
	d.say("mcp", OK, "%s in %s: the server answers as %s, with %s", c.Host, c.Dir, c.Agent, message.Count(len(tools.Tools), toolNoun))
}

func handshake(ctx context.Context, cmd *exec.Cmd) (*sdk.ListToolsResult, error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "nexus-doctor"}, nil).Connect(ctx, &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.ListTools(ctx, nil)
}

func (d *doctor) hooks(c hosts.Connection) {
	fired, err := hosts.Fired.Read(d.s.Root)
	if d.failed("hooks", err) || len(hosts.Events(c.Host)) == 0 {
		return
	}
	silent := slices.DeleteFunc(hosts.Events(c.Host), func(event string) bool { return fired[hosts.FiredKey(c.Host, c.Agent, event)] != "" })
	if len(silent) > 0 {
		d.say("hooks", Warning, "%s as %s: never fired: %s; the host may wait for you to trust them", c.Host, c.Agent, strings.Join(silent, ", "))
	} else {
		d.say("hooks", OK, "%s as %s: each has fired", c.Host, c.Agent)
	}
}

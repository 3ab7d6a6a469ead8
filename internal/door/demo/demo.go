// Package demo builds a sample vault by really running a team's week in it.
package demo

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"nexus/internal/change"
	"nexus/internal/door/present"
	"nexus/internal/fault"
	"nexus/internal/reading/check"
	"nexus/internal/reading/query"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/service"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/adopt"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/ingest"
	"nexus/search"
)

// week is the story as it unfolds. After an error its steps do nothing.
type week struct {
	ctx   context.Context
	root  string
	today time.Time
	now   time.Time
	out   io.Writer
	err   error
}

// Run builds the vault in a folder that is new or empty, and tells out what happens.
func Run(ctx context.Context, s *service.Service, program string, out io.Writer) (vault string, err error) {
	if have, _ := os.ReadDir(s.Root); len(have) > 0 {
		return "", fault.New(fault.Conflict, "%s is not empty", s.Root).WithHint("Name a new folder: nexus demo DIR")
	}
	real := s.Now()
	w := &week{ctx: ctx, root: s.Root, now: real.AddDate(0, 0, -6), out: out}
	made, err := w.as("", "").Init(w.ctx, adopt.Request{Program: program})
	if err != nil {
		return "", err
	}
	w.root = made.Vault
	v, err := w.as("", "").Open(ctx)
	if err != nil {
		return "", err
	}
	w.today = v.Schema.At(v.Schema.Day(real), 12*time.Hour).Add(-12 * time.Hour)
	fmt.Fprintf(out, "Four agents and their owner spend five days in %s.\n", w.root)
	w.story()
	w.now = real
	w.tour()
	fmt.Fprintf(out, "\nIn Obsidian, choose \"Open folder as vault\" and pick %s\nFor the dashboard, run: nexus serve --vault %s\n", w.root, shellquote.Join(w.root))
	return w.root, w.err
}

// as returns an agent's service. Each use of it takes a few minutes.
func (w *week) as(agent, project string) *service.Service {
	now := w.now
	if agent != "" {
		w.now = w.now.Add(17 * time.Minute)
	}
	return &service.Service{Root: w.root, Caller: change.Caller{Agent: agent, Project: project}, Now: func() time.Time { return now }}
}

func must[T any](w *week) func(T, error) T {
	return func(answer T, err error) T {
		if w.err == nil && err != nil {
			w.err = fault.Within(err, "the demo")
		}
		return answer
	}
}

func (w *week) did(r service.Result, err error) service.Result {
	return must[service.Result](w)(r, err)
}

func (w *week) date(days int) string { return w.today.AddDate(0, 0, days).Format(time.DateOnly) }

// day plays one day between its briefing and its closeout.
func (w *week) day(ago int, work func(), journal string, next ...string) {
	start := w.today.AddDate(0, 0, -ago)
	w.now = start.Add(5*time.Hour + 30*time.Minute)
	must[daynote.Note](w)(w.as("", "").Brief(w.ctx, daynote.Request{}))
	w.now = start.Add(9 * time.Hour)
	work()
	w.now = start.Add(22 * time.Hour)
	must[daynote.Note](w)(w.as("", "").Closeout(w.ctx, daynote.CloseoutRequest{Journal: journal, Next: next}))
}

func (w *week) write(s *service.Service, path, why, content string, fields ...string) {
	w.did(s.Write(w.ctx, edit.WriteRequest{Path: path, Content: content, Set: fields, ZonedOptions: change.ZonedOptions{Options: change.Options{Message: why}}}))
}

func (w *week) add(s *service.Service, page, why, text string, fields ...string) {
	w.did(s.Edit(w.ctx, edit.Request{Page: page, Append: &text, Set: fields, ZonedOptions: change.ZonedOptions{Options: change.Options{Message: why}}}))
}

func (w *week) ingest(s *service.Service, name, text string) (path string) {
	r := ingest.Request{Content: text, Name: name}
	r.Message = "Take in " + strings.ReplaceAll(name, "-", " ")
	answer := must[service.IngestResult](w)(s.Ingest(w.ctx, r))
	for _, source := range answer.Sources {
		path = source.Path
	}
	return path
}

// tick ticks an objective as a person does in Obsidian: in the file itself.
func (w *week) tick(objective string) {
	file := filepath.Join(w.root, agenda.NotePath("plans", w.now))
	plan := must[[]byte](w)(os.ReadFile(file))
	w.did(service.Result{}, os.WriteFile(file, bytes.Replace(plan, []byte("[ ] "+objective), []byte("[x] "+objective), 1), 0o666))
}

func (w *week) show(title, command string, t present.Text) {
	if w.err == nil {
		fmt.Fprintf(w.out, "\n── %s\n$ nexus %s\n%s", title, command, t.Result)
	}
}

func (w *week) tour() {
	reader := w.as("", "")
	_, refusal := w.as("codex", "").Edit(w.ctx, edit.Request{Page: "atlas", Set: []string{"status=done"}, ZonedOptions: change.ZonedOptions{Options: change.Options{DryRun: true}}})
	if !fault.Is(refusal, fault.Denied) {
		w.did(service.Result{}, fmt.Errorf("codex was not stopped at its zone: %w", refusal))
	}
	w.show("An agent steps outside its zones", "edit atlas --set status=done --agent codex", present.Verbatim(present.Refusal(refusal, message.Voice{})))
	for _, question := range []string{"why did we drop vector tiles?", "сколько места занимают карты"} {
		w.show("A search", fmt.Sprintf("search %q -n 2", question), present.Search(must[search.Answer](w)(reader.Search(w.ctx, query.Request{Query: question, Limit: 2}))))
	}
	w.show("A check of the vault", "lint", present.Limit(5).Report(must[check.Report](w)(reader.Lint(w.ctx, check.Request{}))))
	w.show("This morning's briefing", "brief", present.DayNote(must[daynote.Note](w)(reader.Brief(w.ctx, daynote.Request{}))))
}

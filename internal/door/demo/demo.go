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
	"nexus/internal/fault"
	"nexus/internal/rhythm/agenda"
	"nexus/internal/rhythm/daynote"
	"nexus/internal/service"
	"nexus/internal/upkeep/adopt"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/ingest"
)

// week is the story as it unfolds. It keeps its first error, and shows nothing after that.
type week struct {
	ctx   context.Context
	root  string
	today time.Time
	now   time.Time
	out   io.Writer
	err   error
	// openSteps are the ids of the next steps that a later day closes.
	openSteps []string
}

// Run builds the vault in a folder that is new or empty, and tells out what happens.
func Run(ctx context.Context, s *service.Service, program string, out io.Writer) (vault string, err error) {
	if have, _ := os.ReadDir(s.Root); len(have) > 0 {
		return "", fault.New(fault.Conflict, "%s is not empty", s.Root).WithHint("Name a new folder: nexus demo DIR")
	}
	realNow := s.Now()
	w := &week{ctx: ctx, root: s.Root, now: realNow.AddDate(0, 0, -6), out: out}
	made, err := w.as("", "").Init(w.ctx, adopt.Request{Program: program})
	if err != nil {
		return "", err
	}
	w.root = made.Vault
	v, err := w.as("", "").Open(ctx)
	if err != nil {
		return "", err
	}
	w.today = v.Schema.At(v.Schema.Day(realNow), 12*time.Hour).Add(-12 * time.Hour)
	fmt.Fprintf(out, "Four agents and their owner spend five days in %s.\n", w.root)
	w.story()
	w.now = realNow
	w.tour()
	fmt.Fprintf(out, "\nIn Obsidian, choose \"Open folder as vault\" and pick %s\n", w.root)
	fmt.Fprintf(out, "For the dashboard, run: nexus serve --vault %s\n", shellquote.Join(w.root))
	return w.root, w.err
}

// as returns an agent's service. Each use of it takes a few minutes.
func (w *week) as(agent, project string) *service.Service {
	now := w.now
	if agent != "" {
		w.now = w.now.Add(17 * time.Minute)
	}
	return &service.Service{
		Root:   w.root,
		Caller: change.Caller{Agent: agent, Project: project},
		Now:    func() time.Time { return now },
	}
}

// check keeps the story's first error.
func (w *week) check(err error) {
	if w.err == nil && err != nil {
		w.err = fault.Within(err, "the demo")
	}
}

// did is check for a verb whose answer the story does not need.
func (w *week) did(_ any, err error) { w.check(err) }

func (w *week) date(days int) string { return w.today.AddDate(0, 0, days).Format(time.DateOnly) }

// day plays one day between its briefing and its closeout.
func (w *week) day(ago int, work func(), journal string, next ...string) {
	start := w.today.AddDate(0, 0, -ago)
	w.now = start.Add(5*time.Hour + 30*time.Minute)
	w.did(w.as("", "").Brief(w.ctx, daynote.Request{}))
	w.now = start.Add(9 * time.Hour)
	work()
	w.now = start.Add(22 * time.Hour)
	w.did(w.as("", "").Closeout(w.ctx, daynote.CloseoutRequest{Journal: journal, Next: next}))
}

func (w *week) write(s *service.Service, path, why, content string, fields ...string) {
	r := edit.WriteRequest{Path: path, Content: content, Set: fields}
	r.Message = why
	w.did(s.Write(w.ctx, r))
}

func (w *week) add(s *service.Service, page, why, text string) {
	r := edit.Request{Page: page, Append: &text}
	r.Message = why
	w.did(s.Edit(w.ctx, r))
}

func (w *week) ingest(s *service.Service, name, text string) (path string) {
	r := ingest.Request{Content: text, Name: name}
	r.Message = "Take in " + strings.ReplaceAll(name, "-", " ")
	answer, err := s.Ingest(w.ctx, r)
	w.check(err)
	for _, source := range answer.Sources {
		path = source.Path
	}
	return path
}

// tick ticks an objective as a person does in Obsidian: in the file itself.
func (w *week) tick(objective string) {
	file := filepath.Join(w.root, agenda.UsualPath("plans", w.now))
	plan, err := os.ReadFile(file)
	w.check(err)
	ticked := bytes.Replace(plan, []byte("[ ] "+objective), []byte("[x] "+objective), 1)
	w.check(os.WriteFile(file, ticked, 0o666))
}

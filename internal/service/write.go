package service

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/team"
	"nexus/internal/text/filename"
	"nexus/internal/upkeep/relink"
)

// Write creates or replaces a whole file.
func (s *Service) Write(w change.Write, o Options) (Result, error) {
	result, err := s.change("write", o, func(p *change.Plan) error { return p.Write(w) })
	return result, s.keep(err, o, filename.Stem(strings.ReplaceAll(w.Path, `\`, "/"))+".md", w.Content)
}

// Edit changes parts of a page.
func (s *Service) Edit(e change.Edit, o Options) (Result, error) {
	result, err := s.change("edit", o, func(p *change.Plan) error { return p.Edit(e) })
	var texts []string
	for _, text := range []*string{e.With, e.Append} {
		if text != nil {
			texts = append(texts, *text)
		}
	}
	if len(texts) == 0 {
		texts = slices.Concat(e.Set, e.Add)
	}
	return result, s.keep(err, o, "edit.md", strings.Join(texts, "\n"))
}

// Move moves a page, an attachment or a folder, and mends the links.
func (s *Service) Move(page, to, base string, o Options) (Result, error) {
	request := team.RequestFor(team.Operation{Op: "mv", Page: page, To: to})
	return s.replayable("mv", o, request, func(p *change.Plan) error { return relink.Move(p, page, to, base) })
}

// Remove removes a file.
func (s *Service) Remove(page, base string, force bool, o Options) (Result, error) {
	request := team.RequestFor(team.Operation{Op: "rm", Page: page, Force: force})
	return s.replayable("rm", o, request, func(p *change.Plan) error { return relink.Remove(p, page, base, force) })
}

// Apply runs a JSON array of operations as one transaction.
func (s *Service) Apply(text string, o Options) (Result, error) {
	ops, err := ParseOps(text)
	var request *team.Request
	if slices.ContainsFunc(ops, func(op Op) bool { return op.Op == "mv" || op.Op == "rm" }) {
		request = &team.Request{Operations: json.RawMessage(text)}
	}
	var result Result
	if err == nil {
		result, err = s.replayable("apply", o, request, func(p *change.Plan) error { return planOps(p, ops) })
	}
	return result, s.keep(err, o, "apply.json", text)
}

func planOps(p *change.Plan, ops []Op) error {
	for i, op := range ops {
		if err := op.plan(p); err != nil {
			return fault.Within(err, "operation %d (%s)", i+1, op.Op)
		}
	}
	return nil
}

// Undo reverses an entry as a new one.
func (s *Service) Undo(id string, o Options) (Result, error) {
	return s.replayable("undo", o, &team.Request{Undo: id}, func(p *change.Plan) error { return planUndo(p, id) })
}

func planUndo(p *change.Plan, id string) error {
	e, err := p.Before.FindEntry(id)
	if err != nil {
		return err
	}
	p.Message = cmp.Or(p.Message, fmt.Sprintf("Undo %s: %s", e.ID, e.Subject()))
	return relink.Undo(p, e)
}

// Say logs an entry with no file, for everyone or for one agent.
func (s *Service) Say(text, to string, o Options) (Result, error) {
	if strings.TrimSpace(text) == "" {
		return Result{}, fault.New(fault.Usage, "there is nothing to say")
	}
	result, err := s.change("say", o, func(p *change.Plan) (err error) {
		p.Always, p.Message = true, strings.TrimSpace(o.Message+"\n"+text)
		p.For, err = team.Addressee(p.Before.Team, to)
		return err
	})
	return result, s.keep(err, o, "say.md", text)
}

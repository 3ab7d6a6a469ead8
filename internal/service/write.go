package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nexus/internal/change"
	"nexus/internal/disk"
	"nexus/internal/fault"
	"nexus/internal/filename"
	"nexus/internal/relink"
	"nexus/internal/team"
	"nexus/vault"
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
	var snap *vault.Snapshot
	result, err := s.change("mv", o, func(p *change.Plan) error { snap = p.Before; return relink.Move(p, page, to, base) })
	if err == nil && !o.DryRun {
		if folder, err := snap.Locate(page); err == nil && len(snap.Under(folder)) > 0 {
			disk.RemoveEmpty(s.store().Path(folder))
		}
	}
	return result, err
}

// Remove removes a file.
func (s *Service) Remove(page, base string, force bool, o Options) (Result, error) {
	return s.change("rm", o, func(p *change.Plan) error { return relink.Remove(p, page, base, force) })
}

// Apply runs a JSON array of operations as one transaction.
func (s *Service) Apply(text string, o Options) (Result, error) {
	ops, err := ParseOps(text)
	var result Result
	if err == nil {
		result, err = s.change("apply", o, func(p *change.Plan) error {
			for i, op := range ops {
				if err := op.plan(p); err != nil {
					return fault.Within(fmt.Sprintf("operation %d (%s)", i+1, op.Op), err)
				}
			}
			return nil
		})
	}
	return result, s.keep(err, o, "apply.json", text)
}

// Undo reverses an entry as a new one.
func (s *Service) Undo(id string, o Options) (Result, error) {
	return s.change("undo", o, func(p *change.Plan) error {
		e, err := findEntry(p.Before.Vault, id)
		if err != nil {
			return err
		}
		p.Message = cmp.Or(p.Message, fmt.Sprintf("Undo %s: %s", e.ID, e.Subject()))
		return relink.Undo(p, e)
	})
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

package change

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
)

// Action says what the step does, as zones see it. They judge the diff, whatever the verb.
func (s *Step) Action() policy.Action {
	switch {
	case s.Old == nil:
		return policy.Create
	case s.New == nil || s.To != "":
		return policy.Delete
	case bytes.HasPrefix(s.New, s.Old):
		return policy.Append
	}
	return policy.Change
}

// May returns nil if agent's zones allow an action on a file in this plan's project.
func (p *Plan) May(agent, file string, action policy.Action) error {
	who, err := p.Before.Team.Active(agent)
	if err != nil {
		return err
	}
	return who.Allows(&p.Before.Schema.Layout, p.Project, file, action)
}

// Permits returns nil if agent could make the whole change itself.
func (p *Plan) Permits(agent string) error {
	for _, s := range p.Steps() {
		if s.Role >= Exact {
			if err := p.May(agent, s.Path, s.Action()); err != nil {
				return err
			}
		}
	}
	for _, c := range p.carriedFiles() {
		if c.rides && !p.steersMore(c) {
			continue
		}
		if err := p.mayMove(agent, c.from, c.to); err != nil {
			return err
		}
	}
	for _, folder := range p.Folders() {
		if err := p.mayMove(agent, folder.From+anyFile, folder.To+anyFile); err != nil && !p.hasStepUnder(folder.From) {
			return err
		}
	}
	return nil
}

// steersMore reports whether a dot file or dot folder would join a folder that is there already, and so hold for that one's files.
func (p *Plan) steersMore(c *carried) bool {
	folder, _, hidden := strings.Cut(c.to, "/.")
	harmless := path.Base(c.to) == ".gitkeep" || path.Base(c.to) == ".DS_Store"
	return hidden && !harmless && !p.Undoes && p.Before.IsFolder(folder) && !filename.Same(c.from, c.to)
}

// anyFile stands in for a folder's files where it has none that zones could judge.
const anyFile = "/any"

func (p *Plan) hasStepUnder(folder string) bool {
	return slices.ContainsFunc(p.moves(), func(m move) bool { return !m.rides && filename.Under(m.from, folder) })
}

func (p *Plan) mayMove(agent, from, to string) error {
	return cmp.Or(p.May(agent, from, policy.Delete), p.May(agent, to, policy.Create))
}

// checkFiles holds each new file to the rules for names, and each file to its size limit.
func (p *Plan) checkFiles() error {
	for _, s := range p.Steps() {
		switch {
		case len(s.New) > note.MaxSourceBytes:
			return fault.New(fault.Invalid, "%s is over the limit of 90 MiB", s.Path)
		case len(s.New) > note.MaxBytes && len(s.New) > len(p.Origin(s).Old) && filename.IsNote(s.Path):
			return fault.New(fault.Invalid, "%s would be over the limit of 16 MiB for a note", s.Path).WithHint("Split it.")
		case s.Old == nil && s.New != nil:
			if err := p.checkNewPath(s.Path); err != nil {
				return err
			}
		}
	}
	for _, c := range p.carriedFiles() {
		if err := p.checkNewPath(c.to); err != nil {
			return err
		}
	}
	for _, folder := range p.Folders() {
		if err := p.checkNewPath(folder.To); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) checkNewPath(file string) error {
	for _, folder := range filename.FoldersAbove(file) {
		if other := p.Occupant(folder); other != "" {
			return fault.New(fault.Invalid, "cannot create %s: %s is a file", file, other)
		}
	}
	// Neither a folder that is there already, nor a name within one that moves, is this change's fault.
	if p.Undoes || slices.ContainsFunc(p.Folders(), func(f logfile.Folder) bool { return filename.Under(file, f.To) }) && p.isMoved(file) {
		return nil
	}
	known := path.Dir(file)
	for known != "." && len(p.Before.Under(known)) == 0 {
		known = path.Dir(known)
	}
	added := strings.TrimPrefix(file, known+"/")
	if why := filename.Unfit(added); why != "" {
		return fault.New(fault.Invalid, "cannot create %s: %s", file, why).WithHint("This name would do: %s", path.Join(known, filename.Mend(added)))
	}
	return nil
}

package change

import (
	"cmp"
	"slices"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/model/custody"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// recordTargets logs and commits, as an entry of its own, what someone changed
// outside Nexus in the files that the plan is about to change or cite. It marks
// as private those that hold a credential which git has not seen.
func (p *Plan) recordTargets(tx *store.Tx, steps []*Step) error {
	base, outside := tx.Baseline(), p.Trial()
	found := map[string]bool{p.Before.Schema.Layout.Log: true}
	for _, f := range p.Found {
		found[f.Path] = true
	}
	for _, s := range slices.Concat(steps, p.citedSources(steps), p.accepted()) {
		recorded, err := base.ID(s.Path)
		if err != nil || found[s.Path] || base.CanRestore(s.Path, recorded, s.Old) || p.KeepsOut(s.Path) {
			continue
		}
		if line, leaks := NewSecret(s.Path, base.Read(s.Path), s.Old); leaks {
			if err := p.withhold(tx, s, line); err != nil {
				return err
			}
			continue
		}
		outside.Notice(base, logfile.Change{Path: s.Path, Old: base.Rev(s.Path, recorded), New: Rev(s.Old)})
	}
	for _, v := range p.editedAndCarried(base) {
		data, _ := tx.Read(v.Path) // one that cannot be read is moved, and a later sync says so
		if secret, leaks := NewSecret(v.Path, base.Read(v.Path), data); leaks {
			to := p.carriedFrom[v.Path].to
			p.private[to] = true
			p.Warn("secret", to, "it holds %s, so it is moved but not committed", message.Stored(secret.Text))
			continue
		}
		outside.Notice(base, logfile.Change{Path: v.Path, Old: base.Rev(v.Path, v.ID), New: v.Rev})
	}
	if len(outside.Found) == 0 || p.Action.Adopts {
		return nil
	}
	if err := outside.ExcuseClips(base.Read); err != nil {
		return err
	}
	entry := &logfile.Entry{ID: logfile.NewID(), Time: p.Now, Agent: policy.External, Action: action.Sync.Name,
		Message: Describe(outside.Lines), Changes: outside.Lines}
	layout := &p.Before.Schema.Layout
	_, err := tx.Write(store.Change{Entry: entry, Found: outside.Found, Log: layout.Log, Archive: layout.Archive})
	return err
}

// editedAndCarried returns the files that the plan moves unread, and that are not as they were recorded.
func (p *Plan) editedAndCarried(base *store.Baseline) []store.Version {
	var suspects []store.Version
	for _, c := range p.carriedFiles() {
		if recorded, err := base.ID(c.from); err == nil && c.rev != "" && c.rev != recorded && !p.private[c.to] {
			suspects = append(suspects, store.Version{Path: c.from, ID: recorded, Rev: c.rev})
		}
	}
	return base.Changed(suspects)
}

// citedSources returns, as steps that change nothing, the raw files that the
// plan's pages start to cite. What they say must be on record from then on.
func (p *Plan) citedSources(steps []*Step) []*Step {
	var cited []*Step
	for _, s := range steps {
		page := p.After.File(s.Path)
		if page == nil || page.Place == schema.Raw || s.Role < Granted {
			continue
		}
		for _, source := range rawCitedBy(p.After.Snapshot, page) {
			if old := p.Before.File(s.Path); old != nil && slices.Contains(rawCitedBy(p.Before, old), source) {
				continue
			}
			if p.carriedTo[source.Path] != nil { // which is on record as it moves
				continue
			}
			if read, err := p.step(source.Path); err == nil && same(read.Old, read.New) && !slices.Contains(cited, read) {
				cited = append(cited, read)
			}
		}
	}
	return cited
}

// accepted returns the files that the owner stands by, which must be on record too.
func (p *Plan) accepted() (steps []*Step) {
	for _, c := range p.Lines {
		if s, read := p.byPath[c.Path]; read && c.Kind == logfile.Accepted && p.Agent == policy.Owner {
			steps = append(steps, s)
		}
	}
	return steps
}

// rawCitedBy returns the raw files that a page cites or links to.
func rawCitedBy(snap *vault.Snapshot, page *vault.File) []*vault.File {
	var files []*vault.File
	for _, source := range snap.Sources(page) {
		files = append(files, source.File)
	}
	for _, edge := range snap.Out(page) {
		files = append(files, edge.To)
	}
	return slices.DeleteFunc(files, func(f *vault.File) bool { return f == nil || f.Place != schema.Raw || f.Rev == "" })
}

// NewSecret reports whether data holds a credential that the recorded version does not.
func NewSecret(file string, recorded, data []byte) (note.Mark, bool) {
	if secrets := note.Secrets(file, data); len(secrets) > len(note.Secrets(file, recorded)) {
		return secrets[len(secrets)-1], true
	}
	return note.Mark{}, false
}

// withhold keeps a version with a credential outside git, and keeps the next
// version out of git too unless the credential is gone.
func (p *Plan) withhold(tx *store.Tx, s *Step, secret note.Mark) error {
	if same(s.Old, s.New) {
		return nil
	}
	kept, err := tx.KeepRefused(s.Path, s.Old)
	next := s
	if s.To != "" {
		next = p.byPath[s.To]
	}
	p.private[next.Path] = len(note.Secrets(next.Path, next.New)) > 0
	if p.private[next.Path] {
		p.Warn("secret", next.Path, "it holds %s, so it is saved but not committed; the version before is in %s", message.Stored(secret.Text), kept)
	} else {
		p.Warn("secret", s.Path, "the version before held %s and was never committed; it is in %s", message.Stored(secret.Text), kept)
	}
	return err
}

// Notice adds a change that is on disk already. It needs Path, Old and New, with
// full revs, and From for a move.
func (p *Plan) Notice(base *store.Baseline, c logfile.Change) {
	if c.From != "" {
		p.Found = append(p.Found, store.Found{Path: c.From, Old: c.Old}, store.Found{Path: c.Path, New: c.New})
	} else {
		p.Found = append(p.Found, store.Found{Path: c.Path, Old: c.Old, New: c.New})
	}
	p.Lines = append(p.Lines, Classify(c, base.Read, func(file string) []byte { data, _ := p.Before.Read(file); return data }))
}

// Classify gives a change its kind and its line counts.
func Classify(c logfile.Change, before, after func(path string) []byte) logfile.Change {
	c.Kind = kindOf(c)
	if c.Kind == logfile.Changed {
		c.Added, c.Removed = countLines(before(c.Path), after(c.Path))
	}
	return c
}

func kindOf(c logfile.Change) logfile.Kind {
	switch {
	case c.From != "":
		return logfile.Moved
	case c.Old == "":
		return logfile.Created
	case c.New == "":
		return logfile.Removed
	}
	return logfile.Changed
}

// ExcuseClips adds an accepted line for each noticed change to a source that is
// ordinary use of Obsidian. The log can then tell it from tampering for good.
func (p *Plan) ExcuseClips(recorded func(path string) []byte) error {
	var seals map[string]custody.Seal
	for _, c := range p.Lines {
		if p.Before.Schema.Layout.Place(c.Path) != schema.Raw || c.Old == "" || c.Old == c.New {
			continue
		}
		if seals == nil {
			history, err := p.Before.History(time.Time{})
			if err != nil {
				return err
			}
			seals = custody.Seals(history, &p.Before.Schema.Layout)
		}
		seal, sealed := seals[cmp.Or(c.From, c.Path)]
		if !sealed || custody.Excused(p.Before, c.Path, seal, recorded) {
			p.Lines = append(p.Lines, logfile.Change{Kind: logfile.Accepted, Path: c.Path, New: c.New})
		}
	}
	return nil
}

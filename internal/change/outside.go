package change

import (
	"slices"

	policy "nexus/agents-policy"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

// recordOutsideEdits logs and commits, as an entry of its own, what someone changed
// outside Nexus in the files that the plan is about to change or cite. It marks
// as private those that hold a credential which git has not seen.
func (p *Plan) recordOutsideEdits(tx *store.Tx, steps []*Step) error {
	edits := outsideEdits{plan: p, tx: tx, base: tx.Baseline(), found: p.Trial()}
	if err := edits.noticeIn(slices.Concat(steps, p.citedSources(steps), p.accepted())); err != nil {
		return err
	}
	edits.noticeInCarried()
	if len(edits.found.Found) == 0 || p.Action.Adopts {
		return nil
	}
	return edits.record()
}

// outsideEdits gathers where the files of a plan differ from base, which is what is on record.
type outsideEdits struct {
	plan *Plan
	tx   *store.Tx
	base *store.Baseline
	// found is the plan of the entry that records them.
	found *Plan
}

func (o outsideEdits) noticeIn(steps []*Step) error {
	p := o.plan
	recordedByPlan := map[string]bool{p.Before.Schema.Layout.Log: true}
	for _, f := range p.Found {
		recordedByPlan[f.Path] = true
	}
	for _, s := range steps {
		recorded, err := o.base.ID(s.Path)
		if err != nil || recordedByPlan[s.Path] {
			continue
		}
		if o.base.CanRestore(s.Path, recorded, s.Old) || p.KeepsOut(s.Path) {
			continue
		}
		if secret, leaks := AddedSecret(s.Path, o.base.Read(s.Path), s.Old); leaks {
			if err := p.withhold(o.tx, s, secret); err != nil {
				return err
			}
			continue
		}
		o.found.AddFound(o.base, logfile.Change{Path: s.Path, Old: o.base.Rev(s.Path, recorded), New: Rev(s.Old)})
	}
	return nil
}

func (o outsideEdits) noticeInCarried() {
	p := o.plan
	for _, v := range p.editedAndCarried(o.base) {
		data, _ := o.tx.Read(v.Path) // one that cannot be read is moved, and a later sync says so
		if secret, leaks := AddedSecret(v.Path, o.base.Read(v.Path), data); leaks {
			to := p.carriedFrom[v.Path].to
			p.private[to] = true
			p.Warn("secret", to, "it holds %s, so it is moved but not committed", message.Stored(secret.Text))
			continue
		}
		o.found.AddFound(o.base, logfile.Change{Path: v.Path, Old: o.base.Rev(v.Path, v.ID), New: v.Rev})
	}
}

func (o outsideEdits) record() error {
	if err := o.found.ExcuseClips(o.base.Read); err != nil {
		return err
	}
	entry := &logfile.Entry{
		ID:      logfile.NewID(),
		Time:    o.plan.Now,
		Agent:   policy.External,
		Action:  action.Sync.Name,
		Message: Describe(o.found.Lines),
		Changes: o.found.Lines,
	}
	layout := &o.plan.Before.Schema.Layout
	_, err := o.tx.Write(store.Change{Entry: entry, Found: o.found.Found, Log: layout.Log, Archive: layout.Archive})
	return err
}

// editedAndCarried returns the files that the plan moves unread, and that are not as they were recorded.
func (p *Plan) editedAndCarried(base *store.Baseline) []store.Version {
	var suspects []store.Version
	for _, c := range p.carriedFiles() {
		recorded, err := base.ID(c.from)
		differs := err == nil && c.rev != "" && c.rev != recorded
		if differs && !p.private[c.to] {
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
		for _, source := range p.newlyCitedBy(s) {
			if p.carriedTo[source.Path] != nil { // which is on record as it moves
				continue
			}
			read, err := p.step(source.Path)
			isOnlyRead := err == nil && read.keepsBytes()
			if isOnlyRead && !slices.Contains(cited, read) {
				cited = append(cited, read)
			}
		}
	}
	return cited
}

func (p *Plan) newlyCitedBy(s *Step) []*vault.File {
	page := p.After.File(s.Path)
	if page == nil || page.Place == schema.Raw || !s.Role.IsRequested() {
		return nil
	}
	sources := rawCitedBy(p.After.Snapshot, page)
	old := p.Before.File(s.Path)
	if old == nil || len(sources) == 0 {
		return sources
	}
	earlier := rawCitedBy(p.Before, old)
	return slices.DeleteFunc(sources, func(source *vault.File) bool { return slices.Contains(earlier, source) })
}

// accepted returns the files that the owner stands by, which must be on record too.
func (p *Plan) accepted() []*Step {
	if p.Agent != policy.Owner {
		return nil
	}
	var steps []*Step
	for _, line := range p.Lines {
		s, wasRead := p.byPath[line.Path]
		if wasRead && line.Kind == logfile.Accepted {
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
	return slices.DeleteFunc(files, func(f *vault.File) bool {
		return f == nil || f.Place != schema.Raw || f.Rev == ""
	})
}

// AddedSecret reports whether data holds a credential that the recorded version does not.
func AddedSecret(file string, recorded, data []byte) (note.Mark, bool) {
	secrets := note.Secrets(file, data)
	if len(secrets) <= len(note.Secrets(file, recorded)) {
		return note.Mark{}, false
	}
	return secrets[len(secrets)-1], true
}

// withhold keeps a version with a credential outside git, and keeps the next
// version out of git too unless the credential is gone.
func (p *Plan) withhold(tx *store.Tx, s *Step, secret note.Mark) error {
	if s.keepsBytes() {
		return nil
	}
	keptIn, err := tx.KeepRefused(s.Path, s.Old)
	next := s
	if s.To != "" {
		next = p.byPath[s.To]
	}
	stillHoldsOne := len(note.Secrets(next.Path, next.New)) > 0
	p.private[next.Path] = stillHoldsOne
	credential := message.Stored(secret.Text)
	if stillHoldsOne {
		p.Warn("secret", next.Path,
			"it holds %s, so it is saved but not committed; the version before is in %s", credential, keptIn)
	} else {
		p.Warn("secret", s.Path, "the version before held %s and was never committed; it is in %s", credential, keptIn)
	}
	return err
}

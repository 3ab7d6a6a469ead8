package outside

import (
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/custody"
	"nexus/internal/model/policyfile"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
)

// AcceptRequest is the owner's word that files are right as they stand: sources, policies, SCHEMA.md or the log.
type AcceptRequest struct {
	Paths []string `json:"paths"`
	change.Options
}

// Plan plans the entry that vouches for them.
func (r AcceptRequest) Plan(p *change.Plan) error {
	for _, path := range r.Paths {
		if err := accept(p, path); err != nil {
			return err
		}
	}
	return nil
}

func accept(p *change.Plan, typed string) error {
	if p.Agent != policy.Owner {
		return fault.New(fault.Denied, "only the owner accepts an outside edit").
			WithHint("Tell the owner with %s.", message.Verb("say").With("for", policy.Owner))
	}
	file, err := p.Before.Find(typed)
	missing := err
	if fault.Is(err, fault.NotFound) { // a removal can be accepted too
		file, err = p.Before.Locate(typed)
	}
	if err != nil {
		return err
	}
	ledger, _ := store.Store{Root: p.Before.Root}.Ledger() // without git there is nothing to accept in the log
	history, err := p.Before.History(time.Time{})
	if err != nil {
		return err
	}
	layout := &p.Before.Schema.Layout
	if layout.Place(file) == schema.Log {
		for _, r := range custody.Rewrites(history, ledger) {
			p.Lines = append(p.Lines, r.Accepted(layout.Log))
		}
		return nil
	}
	seal, sealed := custody.Seals(history, layout)[file]
	data, err := p.Read(file)
	switch {
	case err != nil:
		return err
	case data == nil && !sealed:
		return missing
	case layout.Place(file) != schema.Raw && !custody.Steers(file):
		return fault.New(fault.Usage, "%s needs no accepting; only sources, policies, SCHEMA.md and the log do", file).
			WithHint("nexus sync records other outside edits.")
	case !note.SameRev(seal.Rev, change.Rev(data)):
		p.Lines = append(p.Lines, logfile.Change{Kind: logfile.Accepted, Path: file, Old: seal.Rev, New: change.Rev(data)})
	}
	return nil
}

// FirstCommit adds every file that is there to the plan's commit, if the
// repository has no commit yet. They get no lines: the log starts after them.
func FirstCommit(p *change.Plan, tx *store.Tx) error {
	if recorded, err := tx.Baseline().IDs(); err != nil || len(recorded) > 0 {
		return nil //nolint:nilerr // the write says why git cannot take it
	}
	err := recordAll(p, tx, func(string) bool { return false })
	p.Lines = nil
	return err
}

// SealAdopted vouches for the sources and policies that were there before Nexus.
func SealAdopted(p *change.Plan) {
	for _, f := range p.Before.Files() {
		if f.Place == schema.Raw && f.Rev != "" {
			p.Lines = append(p.Lines, logfile.Change{Kind: logfile.Accepted, Path: f.Path, New: f.Rev})
		}
	}
	for _, agent := range p.Before.Team {
		if data, err := p.Before.Read(policyfile.Path(agent.Name)); err == nil {
			p.Lines = append(p.Lines, logfile.Change{Kind: logfile.Accepted, Path: policyfile.Path(agent.Name), New: note.Rev(data)})
		}
	}
}

package outside

import (
	"nexus/internal/change"
	"nexus/internal/model/policyfile"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/note"
	"nexus/schema"
)

// FirstCommit adds every file that is there to the plan's commit, if the
// repository has no commit yet. They get no lines: the log starts after them.
func FirstCommit(p *change.Plan, tx *store.Tx) error {
	if recorded, err := tx.Baseline().IDs(); err != nil || len(recorded) > 0 {
		return nil //nolint:nilerr // the write says why git cannot take it
	}
	skipNone := func(string) bool { return false }
	err := recordAll(p, tx, skipNone)
	p.Lines = nil
	return err
}

// SealAdopted vouches for the sources and policies that were there before Nexus.
func SealAdopted(p *change.Plan) {
	seal := func(file, rev string) {
		p.Lines = append(p.Lines, logfile.Change{Kind: logfile.Accepted, Path: file, New: rev})
	}
	for _, f := range p.Before.Files() {
		if f.Place == schema.Raw && f.Rev != "" {
			seal(f.Path, f.Rev)
		}
	}
	for _, agent := range p.Before.Team {
		file := policyfile.Path(agent.Name)
		if data, err := p.Before.Read(file); err == nil {
			seal(file, note.Rev(data))
		}
	}
}

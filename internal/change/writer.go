package change

import (
	"context"
	"slices"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/note"
	"nexus/vault"
)

// Stage judges a plan or adds to it.
type Stage func(*Plan) error

// Writer applies plans to one vault.
type Writer struct {
	Root string
	Now  func() time.Time
	// Notice, if set, hears what a recovery found.
	Notice func(fault.Finding)
	// Guards may refuse a plan or add warnings, and Generators add Nexus's own text to it.
	Guards, Generators []Stage
}

// Store returns the vault's files and this clone's state.
func (w Writer) Store() store.Store { return store.Store{Root: w.Root} }

// Open opens the vault for reading, once a change that is half made has been finished.
func (w Writer) Open(ctx context.Context) (*vault.Vault, error) {
	findings := w.Store().Settle(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, finding := range findings {
		if w.Notice != nil {
			w.Notice(finding)
		}
	}
	return vault.Open(w.Root)
}

// Check judges a plan and completes it: zones, fields, guards, generated files.
func (w Writer) Check(p *Plan) error {
	own := []Stage{(*Plan).checkZones, (*Plan).checkMessage, (*Plan).checkFiles, (*Plan).checkGit, (*Plan).fill}
	for _, stage := range slices.Concat(own, p.Checks, []Stage{(*Plan).guardSteering}, w.Guards, w.Generators) {
		if err := stage(p); err != nil {
			return err
		}
	}
	return nil
}

// apply checks a plan and makes it one entry. With no tx it is a dry run.
func (w Writer) apply(tx *store.Tx, p *Plan) (Result, error) {
	if p.Merge != nil {
		return p.join(tx)
	}
	if err := w.Check(p); err != nil {
		return Result{}, err
	}
	result, steps := Nothing(), p.Steps()
	result.Notes = p.notes
	lines := slices.Concat(p.Lines, p.lines(steps))
	for _, c := range lines {
		changed := Changed{Path: c.Path, Kind: c.Kind, Rev: c.New, From: c.From}
		if c.Path == p.Before.Schema.Layout.Log {
			changed.Rev = "" // the line holds an entry's fingerprint
		}
		result.Changes = append(result.Changes, changed)
	}
	entry := p.entry(slices.DeleteFunc(lines, p.hasNoLine))
	var err error
	switch {
	case tx == nil:
		result.DryRun, result.Diff = true, p.Diff(func(string, Role) bool { return true })
	case len(result.Changes) > 0 || len(entry.Folders) > 0 || len(p.Found) > 0 || p.LogsAnyway:
		result.ID = entry.ID
		result.Committed, err = p.write(tx, entry, steps)
	default:
		result.Committed = tx.Uncommitted() == 0
	}
	result.Warnings = append(result.Warnings, p.Warnings...)
	if tx != nil {
		result.Warnings = append(result.Warnings, tx.Warnings...)
	}
	return result, err
}

func (p *Plan) write(tx *store.Tx, entry *logfile.Entry, steps []*Step) (bool, error) {
	if err := p.recordTargets(tx, steps); err != nil {
		return false, err
	}
	layout := &p.Before.Schema.Layout
	c := store.Change{
		Entry: entry, Edits: p.edits(steps), Found: p.Found, Folders: entry.Folders,
		Exclude: p.excluded, After: p.WorkTreeAfter(), Log: layout.Log, Archive: layout.Archive,
	}
	if p.Action.Adopts { // which only ever appends to a file that is there
		c.Archive = ""
	}
	return tx.Write(c)
}

// edits turns steps, which are by path, into what becomes of each file.
func (p *Plan) edits(steps []*Step) (edits []store.Edit) {
	for _, s := range steps {
		if s.From != "" && s.Old != nil && s.To == "" { // it takes the place of a file that is removed
			edits = append(edits, store.Edit{Path: s.Path, Before: s.Old})
		}
		if s.New == nil && s.To != "" {
			continue
		}
		edit := store.Edit{
			Path: s.Path, From: s.From, Before: p.Origin(s).Old, After: s.New,
			Private: p.private[s.Path], Generated: s.Role == Generated && hasRegion(s.New),
		}
		if s.executable {
			edit.As.Mode = gitstore.Executable
		}
		if s.written {
			edit.Before = s.onDisk
		}
		edits = append(edits, edit)
	}
	for _, c := range p.carriedFiles() {
		edits = append(edits, store.Edit{Path: c.to, From: c.from, Rev: c.rev, Private: p.private[c.to]})
	}
	return edits
}

func hasRegion(data []byte) bool {
	_, found := note.Region(data)
	return found
}

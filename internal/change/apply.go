package change

import (
	"slices"

	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/note"
)

// preview checks a plan, and returns what apply would do.
func (w Writer) preview(p *Plan) (Result, error) {
	if p.Merge != nil {
		return p.previewMerge(), nil
	}
	if err := w.Check(p); err != nil {
		return Result{}, err
	}
	result := p.result(p.allLines())
	result.DryRun = true
	result.Diff = p.Diff(everyFile)
	result.Warnings = append(result.Warnings, p.Warnings...)
	return result, nil
}

func everyFile(string, Role) bool { return true }

// apply checks a plan and makes it one entry.
func (w Writer) apply(tx *store.Tx, p *Plan) (Result, error) {
	if p.Merge != nil {
		return p.applyMerge(tx)
	}
	err := w.Check(p)
	if err != nil {
		return Result{}, err
	}
	lines := p.allLines()
	result := p.result(lines)
	entry := p.entry(slices.DeleteFunc(lines, p.hasNoLine))
	changesFiles := len(result.Changes) > 0 || len(entry.Folders) > 0 || len(p.Found) > 0
	if changesFiles || p.LogsAnyway {
		result.ID = entry.ID
		result.Committed, err = p.write(tx, entry)
	} else {
		result.Committed = tx.Uncommitted() == 0
	}
	// The warnings come last, since the write adds to them.
	result.Warnings = append(result.Warnings, p.Warnings...)
	result.Warnings = append(result.Warnings, tx.Warnings...)
	return result, err
}

// result starts the answer with a file for each line.
func (p *Plan) result(lines []logfile.Change) Result {
	result := Nothing()
	result.Notes = p.notes
	for _, line := range lines {
		changed := Changed{Path: line.Path, Kind: line.Kind, Rev: line.New, From: line.From}
		if line.Path == p.Before.Schema.Layout.Log {
			changed.Rev = "" // the line holds an entry's fingerprint
		}
		result.Changes = append(result.Changes, changed)
	}
	return result
}

// write records the outside edits of the plan's files first, so that the entry overwrites no version that is not kept.
func (p *Plan) write(tx *store.Tx, entry *logfile.Entry) (committed bool, err error) {
	steps := p.Steps()
	if err := p.recordOutsideEdits(tx, steps); err != nil {
		return false, err
	}
	layout := &p.Before.Schema.Layout
	c := store.Change{
		Entry:   entry,
		Edits:   p.edits(steps),
		Found:   p.Found,
		Folders: entry.Folders,
		Exclude: p.excluded,
		After:   p.WorkTreeAfter(),
		Log:     layout.Log,
		Archive: layout.Archive,
	}
	if p.Action.Adopts { // which only ever appends to a file that is there
		c.Archive = ""
	}
	return tx.Write(c)
}

// edits turns steps, which are by path, into what becomes of each file.
func (p *Plan) edits(steps []*Step) []store.Edit {
	var edits []store.Edit
	for _, s := range steps {
		if s.ReplacesRemoved() {
			edits = append(edits, store.Edit{Path: s.Path, Before: s.Old})
		}
		if !s.MovesAway() {
			edits = append(edits, p.edit(s))
		}
	}
	for _, c := range p.carriedFiles() {
		edits = append(edits, store.Edit{Path: c.to, From: c.from, Rev: c.rev, Private: p.private[c.to]})
	}
	return edits
}

func (p *Plan) edit(s *Step) store.Edit {
	edit := store.Edit{
		Path:      s.Path,
		From:      s.From,
		Before:    p.Origin(s).Old,
		After:     s.New,
		Private:   p.private[s.Path],
		Generated: s.Role == Generated && hasRegion(s.New),
	}
	if s.executable {
		edit.As.Mode = gitstore.Executable
	}
	if s.written {
		edit.Before = s.onDisk
	}
	return edit
}

func hasRegion(data []byte) bool {
	_, found := note.Region(data)
	return found
}

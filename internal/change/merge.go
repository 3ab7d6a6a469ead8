package change

import (
	"slices"
	"strings"

	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
)

// Merge is what it takes to bring in another clone's commit. The log has that
// clone's entries for the edits, so only the plan's Lines go into this one.
type Merge struct {
	Join  gitstore.Join
	Edits []store.Edit
	// Folders and Exclude are for what is out of git, and has to make way.
	Folders []logfile.Folder
	Exclude []string
	// After is the working tree under the merged ignore and attribute rules.
	After *gitstore.WorkTree
}

// previewMerge returns what applyMerge would do.
func (p *Plan) previewMerge() Result {
	var diff strings.Builder
	for _, e := range p.shownMergeEdits() {
		diff.WriteString(Diff(e.Path, e.Path, e.Before, e.After))
	}
	result := p.mergeResult()
	result.DryRun = true
	result.Diff = diff.String()
	return result
}

// applyMerge makes the merge. The other clone checked its work, so no zone, schema or generator has a say.
func (p *Plan) applyMerge(tx *store.Tx) (Result, error) {
	result := p.mergeResult()
	entry := p.entry(p.Lines)
	isFastForward := p.Merge.Join.Forward != ""
	if !isFastForward {
		result.ID = entry.ID
	}
	layout := &p.Before.Schema.Layout
	committed, err := tx.Write(store.Change{
		Entry:   entry,
		Join:    p.Merge.Join,
		Edits:   p.Merge.Edits,
		Folders: p.Merge.Folders,
		Exclude: p.Merge.Exclude,
		After:   p.Merge.After,
		Log:     layout.Log,
		Archive: layout.Archive,
	})
	result.Committed = committed
	result.Warnings = append(result.Warnings, tx.Warnings...)
	return result, err
}

func (p *Plan) mergeResult() Result {
	result := Nothing()
	for _, e := range p.shownMergeEdits() {
		line := logfile.Change{Old: Rev(e.Before), New: Rev(e.After)}
		result.Changes = append(result.Changes, Changed{Path: e.Path, Kind: kindOf(line), Rev: line.New})
	}
	result.Warnings = append(result.Warnings, p.Warnings...)
	return result
}

// shownMergeEdits leaves out the log, the files that this clone does not check out, and those that only make way.
func (p *Plan) shownMergeEdits() []store.Edit {
	return slices.DeleteFunc(slices.Clone(p.Merge.Edits), func(e store.Edit) bool {
		return e.Path == p.Before.Schema.Layout.Log || e.Absent || e.From != ""
	})
}

package change

import (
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

// join applies a merge. The other clone checked its work, so no zone, schema or generator has a say.
func (p *Plan) join(tx *store.Tx) (result Result, err error) {
	layout, m := &p.Before.Schema.Layout, p.Merge
	result = Nothing()
	var diff strings.Builder
	for _, e := range m.Edits {
		if e.Path == layout.Log || e.Absent || e.From != "" {
			continue
		}
		line := logfile.Change{Old: Rev(e.Before), New: Rev(e.After)}
		result.Changes = append(result.Changes, Changed{Path: e.Path, Kind: kindOf(line), Rev: line.New})
		if tx == nil {
			diff.WriteString(Diff(e.Path, e.Path, e.Before, e.After))
		}
	}
	result.Warnings = append(result.Warnings, p.Warnings...)
	if tx == nil {
		result.DryRun, result.Diff = true, diff.String()
		return result, nil
	}
	entry := p.entry(p.Lines)
	if m.Join.Forward == "" {
		result.ID = entry.ID
	}
	result.Committed, err = tx.Write(store.Change{
		Entry: entry, Join: m.Join, Edits: m.Edits, Folders: m.Folders, Exclude: m.Exclude, After: m.After,
		Log: layout.Log, Archive: layout.Archive,
	})
	result.Warnings = append(result.Warnings, tx.Warnings...)
	return result, err
}

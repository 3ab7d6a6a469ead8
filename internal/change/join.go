package change

import (
	"nexus/internal/logfile"
	"nexus/internal/store"
)

// join applies a plan that brings in another clone's work. That clone checked
// it, so no zone, schema or generator has a say.
func (p *Plan) join(tx *store.Tx) (result Result, err error) {
	layout, steps := &p.Before.Schema.Layout, p.Steps()
	result = Nothing()
	c := store.Change{Log: layout.Log, Archive: layout.Archive, Join: p.Join,
		Entry: &logfile.Entry{ID: logfile.NewID(), Time: p.Now, Agent: p.Agent, Action: p.Action, Message: p.Message, For: p.For, Changes: p.Lines}}
	for _, s := range steps {
		c.Edits = append(c.Edits, store.Edit{Path: s.Path, Before: s.Old, After: s.New})
		if s.Path != layout.Log {
			line := Classify(logfile.Change{Path: s.Path, Old: Rev(s.Old), New: Rev(s.New)}, func(string) []byte { return nil }, func(string) []byte { return nil })
			result.Changes = append(result.Changes, Changed{Path: s.Path, Kind: line.Kind, Rev: line.New})
		}
	}
	if result.Warnings = append(result.Warnings, p.Warnings...); tx == nil {
		result.DryRun, result.Diff = true, p.Diff(steps)
		return result, nil
	}
	if p.Join.Forward == "" {
		result.ID = c.Entry.ID
	}
	result.Committed, err = tx.Write(c)
	result.Warnings = append(result.Warnings, tx.Warnings...)
	return result, err
}

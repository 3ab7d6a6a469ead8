package change

import (
	"cmp"

	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/message"
)

// Result is the answer to every change.
type Result struct {
	// ID is empty when nothing was logged.
	ID        string          `json:"id"`
	Changes   []Changed       `json:"changes"`
	Warnings  []fault.Finding `json:"warnings"`
	Committed bool            `json:"committed"`
	// Diff is set by a dry run.
	Diff   string `json:"diff,omitempty"`
	DryRun bool   `json:"dry_run,omitempty"`
	// Notes are for the answer in words. In JSON a verb's own keys say the same.
	Notes []message.Message `json:"-"`
}

// Changed is one file of a Result. A removed file has no rev.
type Changed struct {
	Path string       `json:"path"`
	Kind logfile.Kind `json:"kind"`
	Rev  string       `json:"rev"`
	From string       `json:"from,omitempty"`
}

// Nothing is the result of a change that changes nothing.
func Nothing() Result { return Result{Changes: []Changed{}, Warnings: []fault.Finding{}} }

// Add makes r the answer to a later entry too, whose id it then has.
func (r *Result) Add(later Result) {
	r.ID = cmp.Or(later.ID, r.ID)
	r.Changes = append(r.Changes, later.Changes...)
	r.Warnings = fault.Union(r.Warnings, later.Warnings)
	r.Notes = append(r.Notes, later.Notes...)
	r.Diff += later.Diff
	r.Committed = later.Committed
	r.DryRun = later.DryRun
}

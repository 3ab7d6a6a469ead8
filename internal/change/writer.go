package change

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// MaxMessageBytes bounds the message of an entry.
const MaxMessageBytes = 16 << 10

// Writer applies plans. Guards may refuse a plan or add warnings, and generators
// add Nexus's own text to it.
type Writer struct {
	Guards, Generators []func(*Plan) error
}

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

// Check judges a plan and completes it: zones, fields, guards, generated files.
func (w Writer) Check(p *Plan) error {
	if p.ApprovedBy == "" && !p.Proposing {
		if err := p.Permits(p.Agent); err != nil {
			return err
		}
	}
	if p.Message = note.Tidy(p.Message); len(p.Message) > MaxMessageBytes {
		return fault.New(fault.Invalid, "the message is over the limit of 16 KiB").WithHint("Put the text in a page, and name the page.")
	}
	if secrets := note.FindSecrets([]byte(p.Message)); len(secrets) > 0 {
		return fault.New(fault.Invalid, "the message holds %s", secrets[0].Text).WithHint("Say where the credential is kept instead.")
	}
	for _, stage := range slices.Concat([]func(*Plan) error{(*Plan).checkFiles, (*Plan).checkGit, (*Plan).fill}, p.Checks, w.Guards, w.Generators) {
		if err := stage(p); err != nil {
			return err
		}
	}
	return nil
}

// Apply checks a plan and makes it one entry. With no tx it is a dry run.
func (w Writer) Apply(tx *store.Tx, p *Plan) (Result, error) {
	if p.Merge != nil {
		return p.join(tx)
	}
	if err := w.Check(p); err != nil {
		return Result{}, err
	}
	result, steps := Nothing(), p.Steps()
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
	case len(result.Changes) > 0 || len(entry.Folders) > 0 || len(p.Found) > 0 || p.Always:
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

// hasNoLine keeps out of the log the names that are out of git, and the files that have no rev.
func (p *Plan) hasNoLine(c logfile.Change) bool {
	return p.private[c.Path] || c.Kind == logfile.Moved && c.New == ""
}

func (p *Plan) entry(lines []logfile.Change) *logfile.Entry {
	e := &logfile.Entry{
		ID: cmp.Or(p.ID, logfile.NewID()), Time: p.Now, Agent: p.Agent, Action: p.Action, Message: cmp.Or(p.Message, Describe(lines)),
		Project: p.Project, For: p.For, ApprovedBy: p.ApprovedBy, Changes: lines, Folders: p.Folders(),
	}
	if e.Message == "" && len(e.Folders) > 0 {
		e.Message = note.OneLine(e.Folders[0].From + " → " + e.Folders[0].To)
	}
	return e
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
	if p.Action == "init" { // which only ever appends to a file that is there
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

// lines returns the log's line for each step, with what was asked for first.
func (p *Plan) lines(steps []*Step) []logfile.Change {
	var asked, own []logfile.Change
	for _, s := range steps {
		old := p.Origin(s).Old
		c := logfile.Change{Kind: logfile.Changed, Path: s.Path, From: s.From, Old: Rev(old), New: Rev(s.New)}
		switch {
		case s.New == nil && s.To != "", s.Path == p.Before.Schema.Layout.Log:
			continue
		case s.Role == Generated:
			c.Kind = logfile.Generated
		case s.Role == Mended:
			c.Kind = logfile.Mended
		case s.From != "":
			c.Kind = logfile.Moved
		case old == nil:
			c.Kind = logfile.Created
		case s.New == nil:
			c.Kind = logfile.Removed
		default:
			c.Added, c.Removed = countLines(old, s.New)
		}
		if s.From != "" && s.Old != nil && s.To == "" { // it took the place of a file that was removed
			asked = append(asked, logfile.Change{Kind: logfile.Removed, Path: s.Path, Old: Rev(s.Old)})
		}
		if c.Asked() {
			asked = append(asked, c)
		} else {
			own = append(own, c)
		}
	}
	for _, c := range p.carriedFiles() {
		asked = append(asked, logfile.Change{Kind: logfile.Moved, Path: c.to, From: c.from, Old: c.rev, New: c.rev})
	}
	return append(asked, own...)
}

// Rev returns the rev of a file's bytes, or "" for no file.
func Rev(data []byte) string {
	if data == nil {
		return ""
	}
	return note.Rev(data)
}

// countLines counts the lines that only one side has, in linear time.
func countLines(before, after []byte) (added, removed int) {
	if bytes.IndexByte(before, 0) >= 0 || bytes.IndexByte(after, 0) >= 0 {
		return 0, 0
	}
	have := map[string]int{}
	for line := range strings.Lines(string(before)) {
		have[line]++
		removed++
	}
	for line := range strings.Lines(string(after)) {
		if have[line] > 0 {
			have[line]--
			removed--
		} else {
			added++
		}
	}
	return added, removed
}

// Describe makes a message for an entry that was given none.
func Describe(changes []logfile.Change) string {
	var names []string
	for _, c := range changes {
		if c.From != "" {
			names = append(names, c.From+" → "+c.Path)
		} else if (c.Asked() || !changes[0].Asked()) && (c.Kind != logfile.Accepted || changes[0].Kind == c.Kind) {
			names = append(names, c.Path)
		}
	}
	return note.OneLine(message.List(slices.Compact(names), 2).String())
}

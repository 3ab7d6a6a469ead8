package change

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"nexus/internal/storage/logfile"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

func (p *Plan) entry(lines []logfile.Change) *logfile.Entry {
	e := &logfile.Entry{
		ID: cmp.Or(p.ID, logfile.NewID()), Time: p.Now, Agent: p.Agent, Action: p.Action.Name, Message: cmp.Or(p.Message, Describe(lines)),
		Project: p.Project, For: p.For, ApprovedBy: p.ApprovedBy, Changes: lines, Folders: p.Folders(),
	}
	if e.Message == "" && len(e.Folders) > 0 {
		e.Message = note.OneLine(e.Folders[0].From + " → " + e.Folders[0].To)
	}
	return e
}

// hasNoLine keeps out of the log the names that are out of git, and the files that have no rev.
func (p *Plan) hasNoLine(c logfile.Change) bool {
	return p.private[c.Path] || c.Kind == logfile.Moved && c.New == ""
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

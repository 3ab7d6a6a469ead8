package change

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"nexus/internal/storage/logfile"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

func (p *Plan) entry(lines []logfile.Change) *logfile.Entry {
	e := &logfile.Entry{
		ID:         cmp.Or(p.ID, logfile.NewID()),
		Time:       p.Now,
		Agent:      p.Agent,
		Action:     p.Action.Name,
		Message:    cmp.Or(p.Message, Describe(lines)),
		Project:    p.Project,
		For:        p.For,
		ApprovedBy: p.ApprovedBy,
		Changes:    lines,
		Folders:    p.Folders(),
	}
	if e.Message == "" && len(e.Folders) > 0 {
		e.Message = note.OneLine(e.Folders[0].From + " → " + e.Folders[0].To)
	}
	return e
}

// hasNoLine keeps out of the log the names that are out of git, and the files that have no rev.
func (p *Plan) hasNoLine(c logfile.Change) bool {
	movesWithNoRev := c.Kind == logfile.Moved && c.New == ""
	return p.private[c.Path] || movesWithNoRev
}

// allLines returns the plan's own Lines, then a line for each file that was asked for, then those of Nexus's doing.
func (p *Plan) allLines() []logfile.Change {
	var asked, own []logfile.Change
	for _, s := range p.Steps() {
		if s.MovesAway() || s.Path == p.Before.Schema.Layout.Log {
			continue
		}
		if s.ReplacesRemoved() {
			asked = append(asked, logfile.Change{Kind: logfile.Removed, Path: s.Path, Old: Rev(s.Old)})
		}
		line := p.line(s)
		if line.Asked() {
			asked = append(asked, line)
		} else {
			own = append(own, line)
		}
	}
	for _, c := range p.carriedFiles() {
		asked = append(asked, logfile.Change{Kind: logfile.Moved, Path: c.to, From: c.from, Old: c.rev, New: c.rev})
	}
	return slices.Concat(p.Lines, asked, own)
}

func (p *Plan) line(s *Step) logfile.Change {
	old := p.Origin(s).Old
	line := logfile.Change{Path: s.Path, From: s.From, Old: Rev(old), New: Rev(s.New)}
	switch {
	case s.Role == Generated:
		line.Kind = logfile.Generated
	case s.Role == Mended, s.sealsNothing:
		line.Kind = logfile.Mended
	default:
		line.Kind = kindOf(line)
	}
	if line.Kind == logfile.Changed {
		line.Added, line.Removed = countLines(old, s.New)
	}
	return line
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
func Describe(changes []logfile.Change) string { return note.OneLine(Described(changes).String()) }

// Described is Describe for any language.
func Described(changes []logfile.Change) message.Listed {
	var names []string
	for _, c := range changes {
		switch {
		case c.From != "":
			names = append(names, c.From+" → "+c.Path)
		case !isSideEffect(c, changes[0]):
			names = append(names, c.Path)
		}
	}
	return message.List(slices.Compact(names), 2)
}

// Worded puts a part of an entry's message on one line, in the vault's language.
func (p *Plan) Worded(part message.Part) string {
	return note.OneLine(part.In(message.Voice{Language: lang.Lang(p.Before.Schema.Language)}))
}

// isSideEffect reports whether a line only follows from what the entry is about, which its first line tells.
func isSideEffect(line, first logfile.Change) bool {
	isOwnDoing := !line.Asked() && first.Asked()
	isExcuse := line.Kind == logfile.Accepted && first.Kind != logfile.Accepted
	return isOwnDoing || isExcuse
}

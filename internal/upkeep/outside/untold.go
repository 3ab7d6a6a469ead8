package outside

import (
	"bytes"
	"maps"
	"slices"

	"nexus/internal/change"
	"nexus/internal/storage/action"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/commitspan"
	"nexus/schema"
)

// linesFor returns the lines that the log lacks for a span.
func (a *Audit) linesFor(p *change.Plan, s commitspan.Span) (lines []logfile.Change) {
	told := toldBy(s.Entries)
	untold := slices.Concat(a.changedUntold(s, told), toldButUndone(p, s, told))
	before, after := commitspan.Reader(s.From), commitspan.Reader(s.To)
	for _, c := range commitspan.PairMoves(untold, before, after) {
		lines = append(lines, change.Classify(c, before, after))
	}
	return lines
}

// toldBy returns the last word of some entries on each path.
func toldBy(entries []logfile.Entry) map[string]logfile.Change {
	told := map[string]logfile.Change{}
	for _, e := range entries {
		if action.Commit.Is(e.Action) { // it tells of an earlier commit
			continue
		}
		for _, c := range e.Changes {
			if c.Kind == logfile.Accepted {
				continue
			}
			isRefilled := told[c.From].From != "" // as when two files swap names
			if c.From != "" && !isRefilled {
				told[c.From] = logfile.Change{Kind: logfile.Removed, Path: c.From}
			}
			told[c.Path] = c
		}
	}
	return told
}

// changedUntold compares each file that a commit changed with what its parent and its own entries say it should hold.
func (a *Audit) changedUntold(s commitspan.Span, told map[string]logfile.Change) (changes []logfile.Change) {
	for _, d := range s.Differences {
		c := logfile.Change{
			Path: d.Path,
			Old:  commitspan.RevIn(s.From, d.Path, d.Old),
			New:  commitspan.RevIn(s.To, d.Path, d.New),
		}
		if a.layout.Place(d.Path) == schema.Log || c.Old == c.New || onlyRegionDiffers(d.Path, s.From, s.To) {
			continue
		}
		if line, hasLine := told[d.Path]; hasLine {
			if isBorneOut(line, s.To) {
				continue
			}
			c.Old = line.New
		}
		changes = append(changes, c)
	}
	return changes
}

// toldButUndone finds the changes that a commit's entries tell of, and that an amendment took out.
func toldButUndone(p *change.Plan, s commitspan.Span, told map[string]logfile.Change) (changes []logfile.Change) {
	touched := map[string]bool{}
	for _, d := range s.Differences {
		touched[d.Path] = true
	}
	for _, file := range slices.Sorted(maps.Keys(told)) {
		line := told[file]
		if touched[file] || isBorneOut(line, s.To) {
			continue
		}
		onDisk, _ := p.Before.Read(file)
		isOnlyUncommitted := note.SameRev(change.Rev(onDisk), line.New)
		if isOnlyUncommitted || p.KeepsOut(file) {
			continue
		}
		e, _ := s.To.Lookup(file)
		changes = append(changes, logfile.Change{Path: file, Old: line.New, New: commitspan.RevIn(s.To, file, e)})
	}
	return changes
}

// isBorneOut reports whether a tree has a file as a line left it. Generated text is not held to its line.
func isBorneOut(line logfile.Change, tree gitstore.Tree) bool {
	return line.Kind == logfile.Generated || commitspan.HasRev(tree, line.Path, line.New)
}

// onlyRegionDiffers reports whether two trees have a note alike but for the part that Nexus generates.
func onlyRegionDiffers(file string, a, b gitstore.Tree) bool {
	if !filename.IsNote(file) {
		return false
	}
	one, other := commitspan.Reader(a)(file), commitspan.Reader(b)(file)
	if _, hasRegion := note.Region(one); !hasRegion || other == nil {
		return false
	}
	return bytes.Equal(note.SetRegion(one, ""), note.SetRegion(other, ""))
}

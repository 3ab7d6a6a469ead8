// Package commitspan reads what happened between two commits: the files that differ, the entries logged and the moves.
package commitspan

import (
	"cmp"
	"maps"
	"slices"

	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/schema"
)

// Span is what happened between two commits.
type Span struct {
	From, To    gitstore.Tree
	Differences []gitstore.Difference
	// Entries are those that the log gained.
	Entries []logfile.Entry
}

// New compares two trees.
func New(layout *schema.Layout, from, to gitstore.Tree) (Span, error) {
	differences, err := to.Since(from)
	if err != nil {
		return Span{}, err
	}
	s := Span{From: from, To: to, Differences: differences}
	isOfLog := func(d gitstore.Difference) bool { return d.Path == layout.Log }
	if slices.ContainsFunc(differences, isOfLog) {
		s.Entries = s.gainedEntries(layout)
	}
	return s, nil
}

func (s Span) gainedEntries(layout *schema.Layout) (gained []logfile.Entry) {
	known := map[string]bool{}
	for _, e := range EntriesIn(layout, s.From, nil) {
		known[e.ID] = true
	}
	for _, e := range EntriesIn(layout, s.To, s.Differences) {
		if !known[e.ID] {
			gained = append(gained, e)
		}
		known[e.ID] = true
	}
	return gained
}

// WithoutRevs returns the files whose change no line of the log can tell: symlinks,
// submodules, and those of which only the mode changed. Where entries came along, they tell of them.
func (s Span) WithoutRevs() (files []string) {
	if len(s.Entries) > 0 {
		return nil
	}
	for _, d := range s.Differences {
		onlyModeChanged := d.Old.Blob == d.New.Blob
		isFile := d.Old.Mode.IsFile() || d.New.Mode.IsFile()
		if onlyModeChanged || !isFile {
			files = append(files, d.Path)
		}
	}
	return files
}

// Moves returns, by its new path, where each moved file was. The log knows
// best, and the bytes tell of what it does not name.
func (s Span) Moves() map[string]string {
	moves := s.loggedMoves()
	for _, c := range PairMoves(s.unlogged(), Reader(s.From), Reader(s.To)) {
		if c.From != "" {
			moves[c.Path] = c.From
		}
	}
	return moves
}

// loggedMoves returns the moves that the entries tell of and the trees bear out.
func (s Span) loggedMoves() map[string]string {
	wasThere := map[string]bool{} // of the paths that differ
	for _, d := range s.Differences {
		wasThere[d.Path] = d.Old.Exists()
	}
	origins := traceOrigins(s.Entries)
	moves := map[string]string{}
	for _, d := range s.Differences {
		origin := origins[d.Path]
		isMove := d.New.Exists() && origin != d.Path && wasThere[origin]
		// A log may hold a move between any two empty files, which have nothing to do with each other.
		if isMove && !isBlank(origin, Reader(s.From)) {
			moves[d.Path] = origin
		}
	}
	return moves
}

// traceOrigins follows each file through the entries. The origin of a path is empty once its file is new or gone.
func traceOrigins(entries []logfile.Entry) map[string]string {
	origins := map[string]string{}
	for _, e := range entries {
		// The moves of one entry happen at once, since two files may swap names.
		arrivals := map[string]string{}
		for _, c := range e.Changes {
			if c.Kind != logfile.Moved {
				continue
			}
			origin, traced := origins[c.From]
			if !traced {
				origin = c.From
			}
			arrivals[c.Path] = origin
		}
		for _, c := range e.Changes {
			switch c.Kind {
			case logfile.Moved:
				origins[c.From] = ""
			case logfile.Created, logfile.Removed:
				origins[c.Path] = ""
			}
		}
		maps.Copy(origins, arrivals)
	}
	return origins
}

// unlogged returns the creations and removals of the regular files that no entry names.
func (s Span) unlogged() (changes []logfile.Change) {
	named := map[string]bool{}
	for _, e := range s.Entries {
		for _, c := range e.Changes {
			named[c.Path] = true
			named[c.From] = true
		}
	}
	for _, d := range s.Differences {
		cameOrWent := d.Old.Exists() != d.New.Exists()
		isFile := cmp.Or(d.Old.Mode, d.New.Mode).IsFile()
		if cameOrWent && isFile && !named[d.Path] {
			changes = append(changes, logfile.Change{Path: d.Path, Old: d.Old.Blob, New: d.New.Blob})
		}
	}
	return changes
}

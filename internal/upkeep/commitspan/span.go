// Package commitspan reads what happened between two commits: the files that differ, the entries logged and the moves.
package commitspan

import (
	"cmp"
	"slices"
	"time"

	"nexus/internal/change"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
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
func New(layout *schema.Layout, from, to gitstore.Tree) (s Span, err error) {
	s = Span{From: from, To: to}
	s.Differences, err = to.Since(from)
	if !slices.ContainsFunc(s.Differences, func(d gitstore.Difference) bool { return d.Path == layout.Log }) {
		return s, err
	}
	known := map[string]bool{}
	for _, e := range EntriesIn(layout, from, nil) {
		known[e.ID] = true
	}
	for _, e := range EntriesIn(layout, to, s.Differences) {
		if !known[e.ID] {
			s.Entries = append(s.Entries, e)
		}
		known[e.ID] = true
	}
	return s, err
}

// WithoutRevs returns the files whose change no line of the log can tell: symlinks,
// submodules, and those of which only the mode changed. Where entries came along, they tell of them.
func (s Span) WithoutRevs() (files []string) {
	if len(s.Entries) > 0 {
		return nil
	}
	for _, d := range s.Differences {
		if d.Old.Blob == d.New.Blob || !d.Old.Mode.IsFile() && !d.New.Mode.IsFile() {
			files = append(files, d.Path)
		}
	}
	return files
}

// EntriesIn reads the archives among differences, and then the log of a tree.
func EntriesIn(layout *schema.Layout, tree gitstore.Tree, differences []gitstore.Difference) (entries []logfile.Entry) {
	var archives []string
	for _, d := range differences {
		if d.Path != layout.Log && d.New.Exists() && layout.Place(d.Path) == schema.Log {
			archives = append(archives, string(Reader(tree)(d.Path)))
		}
	}
	slices.SortStableFunc(archives, func(a, b string) int { return logfile.Part(a) - logfile.Part(b) })
	for _, text := range append(archives, string(Reader(tree)(layout.Log))) {
		entries = append(entries, logfile.Parse(text, time.UTC)...)
	}
	return entries
}

// Reader gives a tree's files as a checkout would, and nil for one that cannot be had.
func Reader(tree gitstore.Tree) func(string) []byte {
	return func(file string) []byte { data, _ := tree.Read(file); return data }
}

// RevIn returns the rev that a file of a tree has on disk, or "" if it is no regular file.
func RevIn(tree gitstore.Tree, file string, e gitstore.Entry) string {
	switch {
	case !e.Mode.IsFile():
		return ""
	case tree.KeepsRev(file):
		return e.Blob
	}
	return cmp.Or(change.Rev(Reader(tree)(file)), e.Blob)
}

// HasRev reports whether a tree holds a file at a rev of the log, or with no rev holds none.
func HasRev(tree gitstore.Tree, file, rev string) bool {
	e, _ := tree.Lookup(file) // what cannot be read is not there
	if note.SameRev(e.Blob, rev) || !e.Exists() || rev == "" {
		return note.SameRev(e.Blob, rev)
	}
	_, same := note.AsOf(Reader(tree)(file), rev)
	return same
}

// Moves returns, by its new path, where each moved file was. The log knows
// best, and the bytes tell of what it does not name.
func (s Span) Moves() map[string]string {
	origins, logged := s.loggedMoves()
	inBase := map[string]bool{} // of the paths that differ
	var unlogged []logfile.Change
	for _, d := range s.Differences {
		inBase[d.Path] = d.Old.Exists()
		if !logged[d.Path] && d.Old.Exists() != d.New.Exists() && cmp.Or(d.Old.Mode, d.New.Mode).IsFile() {
			unlogged = append(unlogged, logfile.Change{Path: d.Path, Old: d.Old.Blob, New: d.New.Blob})
		}
	}
	moves := map[string]string{}
	for _, d := range s.Differences {
		origin := origins[d.Path]
		// The first release logged any two empty files as a move.
		if d.New.Exists() && origin != d.Path && inBase[origin] && !isBlank(origin, Reader(s.From)) {
			moves[d.Path] = origin
		}
	}
	for _, c := range PairMoves(unlogged, Reader(s.From), Reader(s.To)) {
		if c.From != "" {
			moves[c.Path] = c.From
		}
	}
	return moves
}

// loggedMoves follows each file through the entries, and also returns every path that they name.
func (s Span) loggedMoves() (origins map[string]string, named map[string]bool) {
	origins, named = map[string]string{}, map[string]bool{}
	for _, e := range s.Entries {
		arrivals := map[string]string{}
		for _, c := range e.Changes {
			named[c.Path], named[c.From] = true, true
			if origin, traced := origins[c.From]; c.Kind == logfile.Moved && traced {
				arrivals[c.Path] = origin
			} else if c.Kind == logfile.Moved {
				arrivals[c.Path] = c.From
			}
		}
		for _, c := range e.Changes {
			switch c.Kind {
			case logfile.Moved:
				origins[c.From] = ""
			case logfile.Created, logfile.Removed:
				origins[c.Path] = ""
			}
		}
		for file, origin := range arrivals {
			origins[file] = origin
		}
	}
	return origins, named
}

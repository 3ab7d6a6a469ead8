package replica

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

// span is what happened between two commits.
type span struct {
	from, to    gitstore.Tree
	differences []gitstore.Difference
	// entries are those that the log gained.
	entries []logfile.Entry
}

func newSpan(layout *schema.Layout, from, to gitstore.Tree) (s span, err error) {
	s = span{from: from, to: to}
	s.differences, err = to.Since(from)
	if !slices.ContainsFunc(s.differences, func(d gitstore.Difference) bool { return d.Path == layout.Log }) {
		return s, err
	}
	known := map[string]bool{}
	for _, e := range entriesIn(layout, from, nil) {
		known[e.ID] = true
	}
	for _, e := range entriesIn(layout, to, s.differences) {
		if !known[e.ID] {
			s.entries = append(s.entries, e)
		}
		known[e.ID] = true
	}
	return s, err
}

// withoutRevs returns the files whose change no line of the log can tell: symlinks,
// submodules, and those of which only the mode changed. Where entries came along, they tell of them.
func (s span) withoutRevs() (files []string) {
	if len(s.entries) > 0 {
		return nil
	}
	for _, d := range s.differences {
		if d.Old.Blob == d.New.Blob || !d.Old.Mode.IsFile() && !d.New.Mode.IsFile() {
			files = append(files, d.Path)
		}
	}
	return files
}

// entriesIn reads the archives among differences, and then the log of a tree.
func entriesIn(layout *schema.Layout, tree gitstore.Tree, differences []gitstore.Difference) (entries []logfile.Entry) {
	var archives []string
	for _, d := range differences {
		if d.Path != layout.Log && d.New.Exists() && layout.Place(d.Path) == schema.Log {
			archives = append(archives, string(reader(tree)(d.Path)))
		}
	}
	slices.SortStableFunc(archives, func(a, b string) int { return logfile.Part(a) - logfile.Part(b) })
	for _, text := range append(archives, string(reader(tree)(layout.Log))) {
		entries = append(entries, logfile.Parse(text, time.UTC)...)
	}
	return entries
}

// reader gives a tree's files as a checkout would, and nil for one that cannot be had.
func reader(tree gitstore.Tree) func(string) []byte {
	return func(file string) []byte { data, _ := tree.Read(file); return data }
}

// revIn returns the rev that a file of a tree has on disk, or "" if it is no regular file.
func revIn(tree gitstore.Tree, file string, e gitstore.Entry) string {
	switch {
	case !e.Mode.IsFile():
		return ""
	case tree.KeepsRev(file):
		return e.Blob
	}
	return cmp.Or(change.Rev(reader(tree)(file)), e.Blob)
}

// hasRev reports whether a tree holds a file at a rev of the log, or with no rev holds none.
func hasRev(tree gitstore.Tree, file, rev string) bool {
	e, _ := tree.Lookup(file) // what cannot be read is not there
	if note.SameRev(e.Blob, rev) || !e.Exists() || rev == "" {
		return note.SameRev(e.Blob, rev)
	}
	_, same := note.AsOf(reader(tree)(file), rev)
	return same
}

// moves returns, by its new path, where each moved file was. The log knows
// best, and the bytes tell of what it does not name.
func (s span) moves() map[string]string {
	origins, logged := s.loggedMoves()
	inBase := map[string]bool{} // of the paths that differ
	var unlogged []logfile.Change
	for _, d := range s.differences {
		inBase[d.Path] = d.Old.Exists()
		if !logged[d.Path] && d.Old.Exists() != d.New.Exists() && cmp.Or(d.Old.Mode, d.New.Mode).IsFile() {
			unlogged = append(unlogged, logfile.Change{Path: d.Path, Old: d.Old.Blob, New: d.New.Blob})
		}
	}
	moves := map[string]string{}
	for _, d := range s.differences {
		origin := origins[d.Path]
		// The first release logged any two empty files as a move.
		if d.New.Exists() && origin != d.Path && inBase[origin] && !isBlank(origin, reader(s.from)) {
			moves[d.Path] = origin
		}
	}
	for _, c := range pairMoves(unlogged, reader(s.from), reader(s.to)) {
		if c.From != "" {
			moves[c.Path] = c.From
		}
	}
	return moves
}

// loggedMoves follows each file through the entries, and also returns every path that they name.
func (s span) loggedMoves() (origins map[string]string, named map[string]bool) {
	origins, named = map[string]string{}, map[string]bool{}
	for _, e := range s.entries {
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

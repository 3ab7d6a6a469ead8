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

// ReadFunc returns a file's bytes, or nil if they cannot be had.
type ReadFunc = func(file string) []byte

// Reader gives a tree's files as a checkout would.
func Reader(tree gitstore.Tree) ReadFunc {
	return func(file string) []byte {
		data, _ := tree.Read(file)
		return data
	}
}

// EntriesIn reads the archives among differences, and then the log of a tree.
func EntriesIn(layout *schema.Layout, tree gitstore.Tree, differences []gitstore.Difference) []logfile.Entry {
	read := Reader(tree)
	var parts []string
	for _, d := range differences {
		isArchive := d.Path != layout.Log && layout.Place(d.Path) == schema.Log
		if isArchive && d.New.Exists() {
			parts = append(parts, string(read(d.Path)))
		}
	}
	slices.SortStableFunc(parts, func(a, b string) int { return logfile.Part(a) - logfile.Part(b) })
	parts = append(parts, string(read(layout.Log)))

	var entries []logfile.Entry
	for _, text := range parts {
		entries = append(entries, logfile.Parse(text, time.UTC)...)
	}
	return entries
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
	if note.SameRev(e.Blob, rev) {
		return true
	}
	if !e.Exists() || rev == "" {
		return false
	}
	_, same := note.AsOf(Reader(tree)(file), rev) // git may have converted it for storing
	return same
}

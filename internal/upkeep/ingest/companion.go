package ingest

import (
	"path"
	"slices"
	"strings"

	"nexus/schema"
	"nexus/vault"
)

// Companion returns the note that holds a raw file's provenance: the note beside
// an attachment, or the file itself.
func Companion(snap *vault.Snapshot, f *vault.File) *vault.File {
	beside := snap.File(strings.TrimSuffix(f.Path, path.Ext(f.Path)) + ".md")
	if beside != nil && beside.Text(digestField) != "" {
		return beside
	}
	return f
}

// Citers returns the notes that cite a file. A source's original and its
// companion note count as one.
func Citers(snap *vault.Snapshot, f *vault.File) []*vault.File {
	if other := otherHalf(snap, f); other != nil {
		return slices.Concat(snap.Citers(f), snap.Citers(other))
	}
	return snap.Citers(f)
}

// otherHalf returns the companion note of an original, the original of a companion note, or nil.
func otherHalf(snap *vault.Snapshot, f *vault.File) *vault.File {
	if f.Place != schema.Raw {
		return nil
	}
	if companion := Companion(snap, f); companion != f {
		return companion
	}
	for _, e := range snap.Out(f) {
		if e.To != nil && e.To != f && Companion(snap, e.To) == f {
			return e.To
		}
	}
	return nil
}

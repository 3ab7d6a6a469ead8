package store

import (
	"slices"

	"nexus/internal/storage/gitstore"
)

// Absent is the files that git has and a sparse checkout leaves out. They are
// part of the vault all the same. The zero value has none.
type Absent struct {
	// Paths are sorted.
	Paths []string
	tree  gitstore.Tree
}

// Absent costs one look at the disk where there never was a sparse checkout.
func (s Store) Absent() Absent {
	if !gitstore.MayBeSparse(s.Root) {
		return Absent{}
	}
	repo, err := gitstore.Open(s.Root)
	if err != nil {
		return Absent{}
	}
	tree, err := repo.HeadTree()
	if err != nil {
		return Absent{}
	}
	a := Absent{tree: tree}
	w := repo.WorkTree()
	for _, tracked := range w.TrackedIn(".") {
		if tracked.Mode != gitstore.Submodule && w.Absent(tracked.Path) {
			a.Paths = append(a.Paths, tracked.Path)
		}
	}
	return a
}

// Has reports whether a file is one of them.
func (a Absent) Has(path string) bool {
	_, found := slices.BinarySearch(a.Paths, path)
	return found
}

// Read returns one of them from git.
func (a Absent) Read(path string) ([]byte, error) { return a.tree.Read(path) }

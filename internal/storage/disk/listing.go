package disk

import (
	"os"
	"slices"
)

// Listing is what a folder held when it had a stamp. As with a file's bytes, an equal
// stamp means the same names, unless the folder had only just changed when it was read.
type Listing struct {
	Stamp
	// Paths are those of its files and folders, from the walk's root, sorted.
	Paths []string
}

// Listings are by folder: "" or "a/b/".
type Listings map[string]Listing

// fewNames are listed too quickly to be worth keeping.
const fewNames = 64

// list returns the sorted paths in a folder, and reads it only if it may have changed since its known listing.
func (w *walker) list(dir *os.File, prefix string) ([]string, error) {
	stamp, isTelling := folderStamp(dir) // before the names, so that a change in between shows next time
	listing, isKnown := w.known[prefix]
	if !isTelling || !isKnown || listing.Stamp != stamp {
		paths, err := readPaths(dir, prefix)
		if err != nil || !isTelling || len(paths) < fewNames {
			return paths, err
		}
		listing = Listing{stamp, paths}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.found[prefix] = listing
	return listing.Paths, nil
}

func readPaths(dir *os.File, prefix string) ([]string, error) {
	paths, err := dir.Readdirnames(-1)
	slices.Sort(paths)
	for i, name := range paths {
		paths[i] = prefix + name
	}
	return paths, err
}

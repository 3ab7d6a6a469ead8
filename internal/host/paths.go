package host

import (
	"cmp"
	"os"
	"path/filepath"
)

// RealPath returns a path with its symlinks resolved, or as it is if it leads to nothing yet.
func RealPath(path string) string {
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path)
}

// AreOneFile reports whether two paths lead to the same place.
func AreOneFile(a, b string) bool { return RealPath(a) == RealPath(b) }

// IsWithin reports whether a path is in a folder, or leads into it through a symlink.
func IsWithin(root, path string) bool {
	folder, err := os.Stat(root)
	if err != nil {
		return false
	}
	return liesIn(folder, path) || liesIn(folder, realAncestor(path))
}

func liesIn(folder os.FileInfo, path string) bool {
	for ; ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(folder, info) {
			return true
		}
		if path == filepath.Dir(path) {
			return false
		}
	}
}

// realAncestor resolves the longest start of a path that exists.
func realAncestor(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
	}
	return path
}

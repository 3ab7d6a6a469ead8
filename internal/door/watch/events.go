package watch

import (
	"path/filepath"
	"strings"
)

// listener hears from the system what changes under a root.
type listener struct {
	root string
	// changed gets a file's absolute path, or "" when events were lost.
	changed func(path string)
	// failed is called when no more events will come.
	failed func(cause error)
}

// matters reports whether an absolute path can hold something to record.
func (l listener) matters(path string) bool {
	rel, err := filepath.Rel(l.root, path)
	if err != nil {
		return false
	}
	if rel == "." || rel == ".agents" || filepath.Dir(rel) == ".agents" {
		return true
	}
	return !strings.Contains(string(filepath.Separator)+rel, string(filepath.Separator)+".")
}

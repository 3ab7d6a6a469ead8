package replica

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
)

// checkPath refuses a path that would lead out of the vault, or into .git or .nexus, on this system or another.
func (c *checkout) checkPath(edit store.Edit) error {
	file := edit.Path
	if isReserved(file) {
		return unwritable(file, message.New("the name is git's or Nexus's own"))
	}
	if edit.Absent {
		return nil
	}
	if why := filename.Unportable(file); runtime.GOOS == "windows" && why != "" {
		return unwritable(file, message.Stored(why))
	}
	for _, folder := range filename.FoldersAbove(file) {
		staysSymlink := disk.IsSymlink(c.tx.Path(folder)) && !c.isRemoved(folder)
		if staysSymlink || !filepath.IsLocal(folder) {
			return unwritable(file, message.New("%s is a symlink", folder))
		}
	}
	return nil
}

// These include the short names that Windows gives to .git and .nexus.
var (
	reservedAnywhere = []string{".git", "git~1", "..", ".", ""}
	reservedAtRoot   = []string{".nexus", "nexus~1"}
)

func isReserved(file string) bool {
	names := strings.Split(strings.Map(dropInvisible, filename.Fold(file)), "/")
	for _, name := range names {
		if slices.Contains(reservedAnywhere, name) {
			return true
		}
	}
	return slices.Contains(reservedAtRoot, names[0])
}

// dropInvisible leaves out of a name the characters that macOS passes over.
func dropInvisible(r rune) rune {
	if unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}

func unwritable(file string, why message.Part) error {
	return fault.New(fault.Failed, "the remote has a file that cannot be written here: %s: %s", file, why).
		WithHint("Nothing was merged. Rename it in the clone that has it.")
}

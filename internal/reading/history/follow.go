package history

import (
	"slices"
	"strings"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/filename"
	"nexus/vault"
)

// This file follows a page through its renames.

// entriesOfPages returns the ids of the entries that touched some pages, which are named as for any command.
func entriesOfPages(v *vault.Vault, names []string) (map[string]bool, error) {
	ids := map[string]bool{}
	for _, name := range names {
		if folder, err := v.Locate(name); err == nil && v.IsFolder(folder) && strings.ContainsAny(name, `/\`) {
			continue
		}
		history, err := v.History(time.Time{})
		if err != nil {
			return nil, err
		}
		file, err := v.Find(name)
		if fault.Is(err, fault.Usage) && !v.IsFolder(name) { // it fits several
			return nil, err
		}
		if err != nil {
			file = LastPath(history, name)
		}
		for _, e := range slices.Backward(history) {
			if i := slices.IndexFunc(e.Changes, func(c logfile.Change) bool { return c.Path == file }); i >= 0 {
				ids[e.ID] = true
				if from := e.Changes[i].From; from != "" {
					file = from
				}
			}
		}
	}
	return ids, nil
}

// HasPath reports whether any entry names a path.
func HasPath(history []vault.Entry, file string) bool {
	return slices.ContainsFunc(history, func(e vault.Entry) bool { return slices.Contains(e.Paths(), file) })
}

// LastPath returns where the file that once had a name or a path has last been, or "" if the log knows of none.
func LastPath(history []vault.Entry, name string) (file string) {
	wanted := "/" + filename.Fold(filename.TrimMD(name))
	isPath := HasPath(history, name)
	fits := func(path string) bool {
		return path == name || !isPath && strings.HasSuffix("/"+filename.Fold(filename.TrimMD(path)), wanted)
	}
	for i := range history {
		for _, c := range history[i].Changes {
			if fits(c.Path) || c.From != "" && (c.From == file || fits(c.From)) {
				file = c.Path
			}
		}
	}
	return file
}

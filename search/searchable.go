package search

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/internal/upkeep/indexpage"
	"nexus/schema"
	"nexus/vault"
)

// searchable returns the notes to index. Proposals are left out, since they hold text that nobody has approved.
func searchable(snap *vault.Snapshot) []*vault.File {
	excluded := obsidianExcludes(snap)
	proposals := snap.Schema.Layout.Ops + "/proposals/"
	files := make([]*vault.File, 0, len(snap.Files()))
	for _, f := range snap.Files() {
		switch {
		case !isReadableText(f), f.Ignored:
		case strings.HasPrefix(f.Path, proposals):
		case f.Place == schema.Map && indexpage.IsCatalogue(snap.Schema, f.Path):
		case excluded(f.Path):
		default:
			files = append(files, f)
		}
	}
	return files
}

func isReadableText(f *vault.File) bool {
	isText := f.IsNote() || strings.EqualFold(path.Ext(f.Path), ".txt")
	return isText && f.Rev != "" && f.Size <= note.MaxSourceBytes
}

// obsidianExcludes reads Obsidian's "Excluded files".
func obsidianExcludes(snap *vault.Snapshot) func(path string) bool {
	var settings struct {
		Filters []string `json:"userIgnoreFilters"`
	}
	data, _ := snap.Read(".obsidian/app.json")
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	_ = json.Unmarshal(data, &settings) // Obsidian too does without them
	var tests []func(string) bool
	for _, filter := range settings.Filters {
		if test := exclusion(strings.TrimSpace(filter)); test != nil {
			tests = append(tests, test)
		}
	}
	return func(path string) bool {
		for _, test := range tests {
			if test(path) {
				return true
			}
		}
		return false
	}
}

// exclusion reads a path prefix, or a JavaScript regular expression between
// slashes. It returns nil for one that is empty or malformed.
func exclusion(filter string) func(path string) bool {
	if filter == "" {
		return nil
	}
	isPattern := len(filter) > 2 && filter[0] == '/' && filter[len(filter)-1] == '/'
	if !isPattern {
		prefix := filename.Fold(filter)
		return func(path string) bool { return strings.HasPrefix(filename.Fold(path), prefix) }
	}
	pattern, err := regexp2.Compile(filter[1:len(filter)-1], regexp2.ECMAScript|regexp2.IgnoreCase)
	if err != nil {
		return nil
	}
	pattern.MatchTimeout = time.Second
	return func(path string) bool {
		found, _ := pattern.MatchString(path) // a match that takes too long is none
		return found
	}
}

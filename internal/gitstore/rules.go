package gitstore

import (
	"bytes"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"golang.org/x/text/unicode/norm"

	"nexus/internal/disk"
	"nexus/internal/note"
)

// rules are the .gitignore and .gitattributes files, read as folders come up.
type rules struct {
	mu         sync.Mutex
	ignores    map[string][]gitignore.Pattern
	attributes map[string][]gitattributes.MatchAttribute
	autocrlf   *bool
}

func (r *Repo) ruleLines(file string) []string {
	data, _, _ := disk.Read(file)
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

// inherited returns the rules that hold in a folder: its parent's, then its own.
func inherited[T any](r *Repo, known map[string][]T, folder []string, file string, parse func(line string, folder []string) []T) []T {
	key := strings.Join(folder, "/")
	list, ok := known[key]
	if !ok {
		if len(folder) > 0 {
			list = slices.Clip(inherited(r, known, folder[:len(folder)-1], file, parse))
		}
		for _, line := range r.ruleLines(filepath.Join(r.root, key, file)) {
			list = append(list, parse(line, slices.Clone(folder))...)
		}
		known[key] = list
	}
	return list
}

// Ignored reports whether git's rules in this repository ignore a path.
func (r *Repo) Ignored(path string) bool {
	r.rules.mu.Lock()
	defer r.rules.mu.Unlock()
	parse := func(line string, folder []string) []gitignore.Pattern {
		return []gitignore.Pattern{gitignore.ParsePattern(line, folder)}
	}
	if r.rules.ignores == nil {
		var root []gitignore.Pattern
		for _, line := range append(r.ruleLines(filepath.Join(r.common, "info", "exclude")), r.ruleLines(filepath.Join(r.root, ".gitignore"))...) {
			root = append(root, parse(line, nil)...)
		}
		r.rules.ignores = map[string][]gitignore.Pattern{"": root}
	}
	// Nothing can be let back in under a folder that is ignored.
	names := strings.Split(strings.TrimSuffix(path, "/"), "/")
	for i := range names {
		patterns := inherited(r, r.rules.ignores, names[:i], ".gitignore", parse)
		if gitignore.NewMatcher(patterns).Match(names[:i+1], i < len(names)-1 || strings.HasSuffix(path, "/")) {
			return true
		}
	}
	return false
}

// conversion says how git turns the file at path into a blob.
func (r *Repo) conversion(path string) (text string, filtered bool) {
	r.rules.mu.Lock()
	defer r.rules.mu.Unlock()
	parse := func(line string, folder []string) []gitattributes.MatchAttribute {
		if m, err := gitattributes.ParseAttributesLine(line, folder, false); err == nil && m.Pattern != nil {
			return []gitattributes.MatchAttribute{m}
		}
		return nil
	}
	const local = "\x00info"
	if r.rules.attributes == nil {
		r.rules.attributes = map[string][]gitattributes.MatchAttribute{}
		for _, line := range r.ruleLines(filepath.Join(r.common, "info", "attributes")) {
			r.rules.attributes[local] = append(r.rules.attributes[local], parse(line, nil)...)
		}
	}
	names := strings.Split(path, "/")
	for _, m := range slices.Concat(inherited(r, r.rules.attributes, names[:len(names)-1], ".gitattributes", parse), r.rules.attributes[local]) {
		if !m.Pattern.Match(names) {
			continue
		}
		for _, a := range m.Attributes {
			switch name := a.Name(); {
			case name == "filter":
				filtered = a.IsValueSet()
			case name == "binary" && a.IsSet(), name == "text" && a.IsUnset():
				text = "no"
			case name == "text" && a.IsUnspecified():
				text = ""
			case name == "text", name == "eol" && a.IsValueSet() && text == "":
				text = "yes"
			}
		}
	}
	return text, filtered
}

// autoCRLF asks git where it is installed, since Git for Windows sets this system-wide.
func (r *Repo) autoCRLF() bool {
	r.rules.mu.Lock()
	defer r.rules.mu.Unlock()
	if r.rules.autocrlf == nil {
		value, err := r.Git("config", "--get", "core.autocrlf")
		if err != nil {
			value = r.config.Section("core").Option("autocrlf")
		}
		on := slices.Contains([]string{"true", "input", "yes", "on", "1"}, strings.ToLower(value))
		r.rules.autocrlf = &on
	}
	return *r.rules.autocrlf
}

// clean returns the bytes that git stores for a file, or says that a filter
// such as LFS or git-crypt decides them.
func (r *Repo) clean(path string, data []byte) (stored []byte, filtered bool) {
	text, filtered := r.conversion(path)
	pairs := bytes.Count(data, []byte("\r\n"))
	binary := bytes.IndexByte(data, 0) >= 0 || pairs != bytes.Count(data, []byte("\r"))
	if filtered || pairs == 0 || binary || text == "no" || text == "" && !r.autoCRLF() {
		return data, filtered
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), false
}

// Holds reports whether blob is what git stores for a file with these bytes.
func (r *Repo) Holds(blob, path string, data []byte) bool {
	if blob == "" || blob == note.Rev(data) {
		return blob != ""
	}
	stored, filtered := r.clean(path, data)
	if filtered {
		id, err := r.hashObject(path, data)
		return err == nil && id == blob
	}
	return len(stored) != len(data) && note.Rev(stored) == blob
}

// gitPath returns a path as git spells it. On macOS git composes file names.
func (r *Repo) gitPath(path string) string {
	if runtime.GOOS == "darwin" && r.config.Section("core").Option("precomposeunicode") == "true" {
		return norm.NFC.String(path)
	}
	return path
}

// IgnoredBy returns a test for the paths that the text of a root .gitignore covers.
func IgnoredBy(text []byte) func(path string) bool {
	var patterns []gitignore.Pattern
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, nil))
		}
	}
	return func(path string) bool { return gitignore.NewMatcher(patterns).Match(strings.Split(path, "/"), false) }
}

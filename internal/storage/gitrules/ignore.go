package gitrules

import (
	"slices"
	"strings"
	"sync"
)

// IgnoreFile is the name of a folder's own ignore rules.
const IgnoreFile = ".gitignore"

// Ignores are a repository's ignore rules, read as folders come up. They are safe for concurrent use.
type Ignores struct {
	dialect Dialect
	source  Source
	outer   []pattern

	mu      sync.Mutex
	folders map[string]*ignoreFolder
}

type ignoreFolder struct {
	// patterns hold in the folder, the weakest first.
	patterns []pattern
	// ignoredAs is the outermost ignored folder that it is or lies in.
	ignoredAs string
}

// NewIgnores takes the files outside the working tree, the weakest first: the
// user's global one, then info/exclude.
func NewIgnores(d Dialect, source Source, outer ...[]byte) *Ignores {
	rules := &Ignores{dialect: d, source: source, folders: map[string]*ignoreFolder{}}
	for _, file := range outer {
		rules.outer = append(rules.outer, d.ignorePatterns(file, "")...)
	}
	return rules
}

func (d Dialect) ignorePatterns(file []byte, folder string) (patterns []pattern) {
	for line := range lines(file) {
		if line == "" || line[0] == '#' {
			continue
		}
		if p, valid := d.parse(withoutTrailingSpaces(line), folder); valid {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// withoutTrailingSpaces keeps a space that a backslash escapes.
func withoutTrailingSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && len(trimmed) < len(line) {
		return trimmed + " "
	}
	return trimmed
}

// Ignored reports whether the rules cover a path. A folder's ends in a slash.
func (rules *Ignores) Ignored(path string) bool { return rules.IgnoredAs(path) != "" }

// IgnoredAs returns the outermost ignored folder that a path lies in, or else the
// path if it is ignored itself, or else "". Nothing is let back in under such a folder.
func (rules *Ignores) IgnoredAs(path string) string {
	rules.mu.Lock()
	parent := rules.folder(folderOf(path))
	rules.mu.Unlock()
	return rules.judge(parent, path)
}

func (rules *Ignores) judge(parent *ignoreFolder, path string) string {
	if parent.ignoredAs != "" {
		return parent.ignoredAs
	}
	if p := lastMatch(parent.patterns, rules.dialect.subject(path)); p != nil && !p.negated {
		return path
	}
	return ""
}

func (rules *Ignores) folder(path string) *ignoreFolder {
	if known, ok := rules.folders[path]; ok {
		return known
	}
	f := &ignoreFolder{patterns: rules.outer}
	if path != "" {
		parent := rules.folder(folderOf(path))
		f.patterns = parent.patterns
		f.ignoredAs = rules.judge(parent, path)
	}
	if f.ignoredAs == "" {
		own := rules.dialect.ignorePatterns(rules.source(path+IgnoreFile), path)
		f.patterns = append(slices.Clip(f.patterns), own...)
	}
	rules.folders[path] = f
	return f
}

func lastMatch(patterns []pattern, s subject) *pattern {
	for i := len(patterns) - 1; i >= 0; i-- {
		if patterns[i].matches(s) {
			return &patterns[i]
		}
	}
	return nil
}

// Sparse is the patterns of a sparse checkout, in cone mode or not.
type Sparse struct {
	dialect  Dialect
	patterns []pattern
}

// NewSparse reads info/sparse-checkout.
func NewSparse(d Dialect, file []byte) Sparse { return Sparse{d, d.ignorePatterns(file, "")} }

// Includes reports whether a file belongs in the working tree. What matches nearest to it decides.
func (s Sparse) Includes(path string) bool {
	for ; path != ""; path = folderOf(path) {
		if p := lastMatch(s.patterns, s.dialect.subject(path)); p != nil {
			return !p.negated
		}
	}
	return false
}

// Package accepted is the list of findings that the owner has seen, and that lint --new leaves out.
package accepted

import (
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/action"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/shortid"
)

// File is a dot file, so that only the owner writes it. It has marks, which tell nothing of a note that git ignores.
const File = ".lint-accepted"

const opening = "# The findings that `nexus lint --new` leaves out. `nexus lint --accept` writes this file.\n"

// Marks counts the findings by what stays the same of one when its line moves.
type Marks map[string]int

func markOf(f fault.Finding, path string) string { return shortid.Of(f.Rule, path, f.Target) }

// Of returns the marks of some findings.
func Of(findings []fault.Finding) Marks {
	marks := Marks{}
	for _, f := range findings {
		marks[markOf(f, f.Path)]++
	}
	return marks
}

// Parse skips any line that is no mark.
func Parse(text []byte) Marks {
	marks := Marks{}
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\uFEFF")) {
		if mark := strings.TrimSpace(line); shortid.Is(mark) {
			marks[mark]++
		}
	}
	return marks
}

// Text returns the file, with a line for each finding.
func (m Marks) Text() []byte {
	var lines []string
	for mark, count := range m {
		lines = append(lines, slices.Repeat([]string{mark + "\n"}, count)...)
	}
	slices.Sort(lines)
	return []byte(opening + strings.Join(lines, ""))
}

// Others returns the findings that have no mark, under any of the paths that their file has had. It uses the marks up.
func (m Marks) Others(findings []fault.Finding, history []logfile.Entry) []fault.Finding {
	earlier := earlierPaths(history)
	return slices.DeleteFunc(slices.Clone(findings), func(f fault.Finding) bool {
		for _, path := range append([]string{f.Path}, earlier[f.Path]...) {
			if mark := markOf(f, path); m[mark] > 0 {
				m[mark]--
				return true
			}
		}
		return false
	})
}

// earlierPaths returns, by each file's path, those that it has had, and those of the pages merged into it.
func earlierPaths(history []logfile.Entry) map[string][]string {
	earlier := map[string][]string{}
	for i := range history {
		if from, into, isMerge := mergedIn(&history[i]); isMerge {
			earlier[into] = slices.Concat(earlier[into], []string{from}, earlier[from])
		}
		for _, c := range history[i].Changes {
			if c.Kind == logfile.Moved {
				earlier[c.Path] = append([]string{c.From}, earlier[c.From]...)
			}
		}
	}
	return earlier
}

// mergedIn goes by the order of a merge's changes: the page that goes, and then the one that takes it in.
func mergedIn(e *logfile.Entry) (from, into string, isMerge bool) {
	if e.Action != action.MergePages.Name || len(e.Changes) < 2 {
		return "", "", false
	}
	return e.Changes[0].Path, e.Changes[1].Path, true
}

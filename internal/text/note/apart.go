package note

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// This file keeps the footnotes, link definitions and block ids of a text apart from those of the note that it joins.

// Transplant returns a piece of one note as it must be written in another, and the definitions that it needs there.
func Transplant(piece string, source, host []byte) (text, definitions string) {
	if !strings.ContainsAny(piece, "[^") {
		return piece, ""
	}
	used, from, to := labelsIn([]byte(piece)), survey(source), survey(host)
	for _, d := range from.definitions {
		if used[d.label] && !to.hasDefinition(from.textOf(d)) {
			definitions += from.textOf(d) + "\n"
		}
	}
	const between = "\n\x1e\n\n"
	both := survey([]byte(piece + between + definitions))
	changes := slices.Concat(both.relabellings(to, to.takenLabels()), both.newBlockIDs(to, map[string]string{}))
	text, definitions, _ = strings.Cut(string(replaceAll(both.data, changes)), between)
	return text, definitions
}

func (st *structure) textOf(d definition) string {
	return strings.TrimSpace(string(st.data[d.from:d.to]))
}

func (st *structure) hasDefinition(text string) bool {
	return slices.ContainsFunc(st.definitions, func(d definition) bool { return st.textOf(d) == text })
}

// keptApart returns a text that is to replace a range of the note. Where it both uses and defines a label that the
// rest of the note defines, its own gets another name.
func (st *structure) keptApart(text string, replaced byteRange) string {
	if len(st.definitions) == 0 || !strings.Contains(text, "]:") {
		return text
	}
	given, used := survey([]byte(text)), labelsIn([]byte(text))
	clashing := map[string]bool{}
	for _, d := range st.definitions {
		if d.from < replaced.from || d.from >= replaced.to {
			clashing[d.label] = used[d.label]
		}
	}
	var repeats []replacement
	for _, d := range given.definitions {
		if clashing[d.label] && st.hasDefinition(given.textOf(d)) {
			clashing[d.label] = false
			repeats = append(repeats, replacement{d.byteRange, ""})
		}
	}
	changes := append(repeats, given.relabellings(st, clashing)...)
	if len(changes) == 0 {
		return text
	}
	return strings.TrimRight(string(replaceAll(given.data, changes)), "\r\n")
}

// takenLabels are those that a note uses or defines.
func (st *structure) takenLabels() map[string]bool {
	taken := labelsIn(st.data)
	for _, d := range st.definitions {
		taken[d.label] = true
	}
	return taken
}

// relabellings give each clashing label that a text defines a name that neither it nor its host has.
func (st *structure) relabellings(host *structure, clashing map[string]bool) (replacements []replacement) {
	taken := host.takenLabels()
	isTaken := func(label string) bool { return taken[label] || st.defines(label) }
	suffixes := map[string]string{}
	for _, d := range st.definitions {
		if clashing[d.label] {
			suffixes[d.label] = strings.TrimPrefix(numbered(d.label, isTaken), d.label)
			replacements = append(replacements, replacement{byteRange{d.written.to, d.written.to}, suffixes[d.label]})
		}
	}
	for _, use := range st.uses {
		suffix := suffixes[use.label]
		switch {
		case suffix == "":
		case !use.isShown:
			replacements = append(replacements, replacement{byteRange{use.to, use.to}, suffix})
		case bytes.HasPrefix(st.data[use.to:], []byte("][]")):
			replacements = append(replacements, replacement{byteRange{use.to + 2, use.to + 2}, use.label + suffix})
		default:
			replacements = append(replacements,
				replacement{byteRange{use.to + 1, use.to + 1}, "[" + use.label + suffix + "]"})
		}
	}
	return replacements
}

// strayLabels escape the brackets that were plain words in a text, and that its host defines.
func (st *structure) strayLabels(host *structure) (replacements []replacement) {
	for _, use := range usesIn(st.data) {
		if use.to < len(st.data) && host.defines(use.label) && !st.defines(use.label) {
			replacements = append(replacements, replacement{byteRange{use.from - 1, use.from - 1}, `\`})
		}
	}
	return replacements
}

func numbered(name string, isTaken func(string) bool) string {
	free := name
	for number := 2; isTaken(free); number++ {
		free = fmt.Sprintf("%s-%d", name, number)
	}
	return free
}

// newBlockIDs change those that the host has too. It notes each in renamed, by the old one in lower case.
func (st *structure) newBlockIDs(host *structure, renamed map[string]string) (replacements []replacement) {
	isTaken := func(id string) bool { return host.HasAnchor("^"+id) || st.HasAnchor("^"+id) }
	for i, id := range st.Blocks {
		if host.HasAnchor("^" + id) {
			renamed[strings.ToLower(id)] = numbered(id, isTaken)
			replacements = append(replacements, replacement{st.blocks[i], renamed[strings.ToLower(id)]})
		}
	}
	return replacements
}
